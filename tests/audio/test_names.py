"""Which names a transcriber is told, and which of its words are changed."""

import pytest
from benchmarks.voiced import invented

from auto_lorebook.audio.listener import Vocabulary, Word
from auto_lorebook.audio.names import Names

KNOWN = ["Ysolt Brannock", "Stillglass", "Marten", "Kandel", "Wickwarden", "Osendrax", "Osandrax"]


def heard(text):
    return [Word(f" {word}", at, at + 1) for at, word in enumerate(text.split())]


def text_of(words):
    return "".join(word.text for word in words).strip()


def test_a_few_are_chosen_from_many_by_what_was_nearly_heard():
    names = Names(Vocabulary([*invented(1, 400), *KNOWN], corrections=[("Kevin Lee", "Qevenli")]))
    hints = names.hints("Captain Isolt Brannick and Kevin Lee row out on the still glass.")
    assert {"Ysolt Brannock", "Stillglass", "Qevenli"} <= {*hints[:8]}
    assert len(hints) < 25


@pytest.mark.parametrize(
    ("said", "written"),
    [
        ('"Isolt Brannick\'s boat," he says.', '"Ysolt Brannock\'s boat," he says.'),
        ("You see the Still Glass.", "You see the Stillglass."),
        ("Is the window still glass?", None),
        ("Ask Martin for a candle.", None),
        ("The Wickwardens wait.", None),
        ("They are my wardens now.", None),
        ("It is Osindrax, I think.", None),  # as like the one as the other
    ],
)
def test_only_what_is_plainly_a_name_is_respelt(said, written):
    assert text_of(Names(Vocabulary(KNOWN)).mended(heard(said))) == (written or said)


def test_a_hint_cannot_put_in_a_name_that_was_not_heard_without_it():
    hinted = heard("Ysolt Brannock lights a Kandel for Stillglass today. Osendrax")
    kept = Names(Vocabulary(KNOWN)).borne_out(
        hinted, "Isold Brannick lights a candle for mother today."
    )
    assert text_of(kept) == "Ysolt Brannock lights a candle for mother today."


def test_of_two_names_that_sound_the_same_only_one_in_play_is_written():
    hinted, plain = heard("Ask Osendrax now."), "Ask Ossindracks now."
    assert text_of(Names(Vocabulary(KNOWN)).borne_out(hinted, plain)) == plain
    in_play = Names(Vocabulary(KNOWN, in_play=["Osendrax"]))
    assert text_of(in_play.borne_out(hinted, plain)) == "Ask Osendrax now."


def test_a_list_of_hints_that_is_read_back_is_not_kept():
    plain = "This is Captain Bran and knock all over the place."
    hinted = heard("This is Captain Brannock Marten Stillglass.")
    assert text_of(Names(Vocabulary(KNOWN)).borne_out(hinted, plain)) == plain


@pytest.mark.parametrize(("language", "written"), [("de", "Wirtshaus"), ("zh", "Wyrtshaus")])
def test_an_ordinary_word_of_the_language_that_is_spoken_stays(language, written):
    names = Names(Vocabulary(["Wyrtshaus"]))
    names.expect(language)
    assert text_of(names.mended(heard("Wir gehen ins Wirtshaus."))) == f"Wir gehen ins {written}."
