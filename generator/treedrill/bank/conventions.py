"""The matters on which textbooks disagree. A quiz settles them once, and its papers say how."""

from typing import Literal

from msgspec import Struct


class Conventions(Struct, frozen=True, forbid_unknown_fields=True, omit_defaults=True):
    # Records omit the defaults, so a default must never change.
    on_threshold: Literal["left", "right"] = "left"
    score: Literal["sse", "mse"] = "sse"
    log: Literal["2", "e"] = "2"
    weights: Literal["share", "counts"] = "share"
    penalty: Literal["total", "per-row", "cp"] = "total"
    pruning_cost: Literal["error", "impurity"] = "error"
    boosting_start: Literal["zero", "mean"] = "zero"
    words: Literal["ml", "islr"] = "ml"


READY = {
    "ml": Conventions(),
    "srm": Conventions(on_threshold="right", log="e", words="islr"),
}
