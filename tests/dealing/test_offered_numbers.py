"""What a part says must, and must not, be among its five numbers."""

from treedrill.authoring import Number, Stream
from treedrill.dealing.choices import Aim, offer_numbers


def offers(part):
    for seed in range(40):
        rng = Stream(str(seed))
        yield offer_numbers(rng, Aim(rng.fork("aim")), part, 0, strict=True).choices


def test_a_value_that_is_ruled_out_is_neither_a_mistake_nor_a_slip():
    part = Number("count", 7, {"stated": 8}, 0, among=range(1, 14), ruled_out=[6, 8])
    assert not {choice.number for choices in offers(part) for choice in choices} & {6, 8}


def test_the_likeliest_two_are_offered_whenever_two_choices_lie_on_their_side():
    mistakes = {"first": 3, "second": 11, "a": 46, "b": 47, "c": 48, "d": 49}
    part = Number("count", 50, mistakes, 0, likeliest=2)
    roomy = [each for each in offers(part) if not (each[0].right or each[1].right)]
    assert roomy
    assert all([choice.number for choice in each[:2]] == [3, 11] for each in roomy)
