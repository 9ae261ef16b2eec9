from treedrill.checking.arithmetic import read_arithmetic

__all__ = ["read_arithmetic"]
