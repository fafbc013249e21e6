"""Answers a question from one view. Code checks each sentence against the evidence it cites."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Any

from auto_lorebook.engines.llm.grounding import check_numbers, check_support, hedged
from auto_lorebook.lore.errors import LoreError, StoppedError
from auto_lorebook.lore.names import words
from auto_lorebook.lore.record import one_line
from auto_lorebook.lore.view import is_secret_fact
from auto_lorebook.lore.wording import stem, tokens
from auto_lorebook.recall.documents import PART_LABELS, Hit, entity_hit
from auto_lorebook.recall.ordering import OF_NOW
from auto_lorebook.recall.query import LORE, parse_query
from auto_lorebook.recall.search import search
from auto_lorebook.wiki.view.canon import Canon
from auto_lorebook.wiki.view.labels import now_lines

if TYPE_CHECKING:
    from auto_lorebook.providers.model import Model
    from auto_lorebook.recall.semantic import Semantic

# How many facts and passages a model is given, and how many a person is shown without one.
_FOR_A_MODEL = 20, 5
_FOR_A_PERSON = 6, 2
_STANDING = 3
# The share of a sentence's key words that its evidence must hold.
_SUPPORT = 0.5


@dataclass(frozen=True)
class AnswerSentence:
    text: str
    cites: list[int]  # places in `Reply.evidence`, from 1


@dataclass
class Reply:
    question: str
    evidence: list[Hit]
    known: bool | None = None  # None where no model judged the evidence
    sentences: list[AnswerSentence] = field(default_factory=list)
    unmatched: list[str] = field(default_factory=list)  # the question's words that none of it has
    warnings: list[str] = field(default_factory=list)
    error: str | None = None  # why the model gave no answer

    def as_json(self) -> dict[str, Any]:
        return {
            "question": self.question,
            "known": self.known,
            "answer": " ".join(sentence.text for sentence in self.sentences) or None,
            "sentences": [{"text": s.text, "evidence": s.cites} for s in self.sentences],
            "evidence": [
                {"number": number, **hit.as_json(), "citation": hit.citation}
                for number, hit in enumerate(self.evidence, 1)
            ],
            "unmatched": self.unmatched,
            "warnings": self.warnings,
            "error": self.error,
        }


def marks(hit: Hit) -> list[str]:
    """What a reader must know before trusting a piece of evidence."""
    if label := PART_LABELS.get(hit.kind):
        return ["secret", label] if hit.is_secret else [label]
    if not hit.fact:
        return ["passage"] if hit.kind == "passage" else []
    found = ["secret"] if is_secret_fact(hit.fact) else []
    found += ["formerly"] if hit.fact.former else []
    return found if hit.fact.is_believed else [*found, hit.fact.status]


def ask(canon: Canon, question: str, model: "Model | None", semantic: "Semantic | None") -> Reply:
    """Without a model, or if it fails, the reply is the best evidence alone."""
    lore = search(canon, question, LORE, 2 * _FOR_A_MODEL[0], semantic)
    talk = search(canon, question, ("passage",), _FOR_A_MODEL[1], semantic)
    # How things stand with those who are asked about comes first, whatever words were used.
    named = canon.entities(dict.fromkeys(m.target for m in canon.mentions(question.title())))
    standing = {entity.id: entity_hit(entity) for entity in named[:_STANDING] if entity.now}
    others = (hit for hit in lore.hits if hit.kind != "entity" or hit.entity_id not in standing)
    facts = list(filter(None, (_informative(canon, h) for h in (*standing.values(), *others))))
    reply = Reply(question, [*facts[: _FOR_A_PERSON[0]], *talk.hits[: _FOR_A_PERSON[1]]])
    reply.warnings = list(dict.fromkeys([*lore.notes, *talk.notes]))
    if not reply.evidence:
        reply.known = False
    elif model:
        try:
            _answer(canon, model, reply, [*facts[: _FOR_A_MODEL[0]], *talk.hits])
        except StoppedError:
            raise
        except LoreError as error:
            reply.error = str(error)
    reply.unmatched = _unmatched(canon, question, [*facts, *talk.hits])
    return reply


def _informative(canon: Canon, hit: Hit) -> Hit | None:
    """An entity is evidence only by its attributes, summary, date and other names."""
    if hit.kind != "entity":
        return hit
    entity = canon.entity(hit.entity_id or "")
    if entity is None:
        return None
    told = [f"Now {entity.state}."] if entity.state != "active" else []
    told += [f"{line}." for line in now_lines(canon, entity)]
    told += [entity.summary] if entity.summary else []
    told += [f"Also called {', '.join(entity.names[1:])}."] if entity.aliases else []
    told += [f"Dated {entity.date}."] if entity.date else []
    return replace(hit, text=" ".join([f"{entity.name}:", *told]), highlights=[]) if told else None


def _unmatched(canon: Canon, question: str, hits: Sequence[Hit]) -> list[str]:
    query = parse_query(canon, question)
    missing = (
        set(query.terms)
        - set(map(stem, OF_NOW))
        - query.matched(" ".join(hit.findable for hit in hits))
    )
    return [
        w for w in dict.fromkeys(words(question)) if stem(w) in missing and w not in query.mended
    ]


def _row(hit: Hit) -> str:
    labels = "".join(f"({mark}) " for mark in marks(hit) if mark != "secret")
    return f"{labels}{one_line(hit.findable)}"


def _fitting(hits: Sequence[Hit], room: int) -> list[Hit]:
    kept = []
    for hit in hits:
        if (size := tokens(_row(hit)) + 2) <= room:
            kept.append(hit)
            room -= size
    return kept


def _answer(canon: Canon, model: "Model", reply: Reply, hits: Sequence[Hit]) -> None:
    from auto_lorebook.engines.llm import fenced, prompt
    from auto_lorebook.engines.llm.answers import Paragraph
    from auto_lorebook.providers.model import Question

    asked = fenced("question", [one_line(reply.question)])
    given = _fitting(hits, model.prompt_budget - tokens(prompt("ask") + asked) - 100)

    def check(paragraph: Paragraph) -> None:
        for sentence in paragraph.sentences:
            check_numbers(sentence.text, sentence.facts, len(given))
            _check_support(canon, sentence.text, [given[n - 1] for n in sentence.facts])

    user = asked + fenced("evidence", [f"{n}. {_row(hit)}" for n, hit in enumerate(given, 1)])
    sentences = model.ask(
        Question(prompt("ask"), user, Paragraph, 250, check=check, label="ask")
    ).sentences
    cited = list(dict.fromkeys(n for sentence in sentences for n in sentence.facts))
    reply.known, reply.evidence = bool(sentences), [given[n - 1] for n in cited]
    for sentence in sentences:
        text = _qualified(one_line(sentence.text), [given[n - 1] for n in sentence.facts])
        reply.sentences.append(
            AnswerSentence(text, sorted({cited.index(n) + 1 for n in sentence.facts}))
        )


def _check_support(canon: Canon, text: str, cited: Sequence[Hit]) -> None:
    entities = filter(None, (canon.entity(hit.entity_id or "") for hit in cited))
    grounds = " ".join([*(hit.findable for hit in cited), *(n for e in entities for n in e.names)])
    names = [text[start:end] for start, end, _ in canon.mentions(text)]
    check_support(text, grounds, names, _SUPPORT)


def _qualified(text: str, cited: Sequence[Hit]) -> str:
    found = {mark for hit in cited for mark in marks(hit)}
    if "disproven" in found:
        return f"{text} (This rests on a disproven fact.)"
    is_past = all("formerly" in marks(hit) for hit in cited)
    return hedged(text, found) + (" (This is no longer so.)" if is_past else "")
