"""The keys that edit what a proposal says, which differ with its kind."""

from collections.abc import Callable, Sequence
from functools import partial

from auto_lorebook.cli.screens.citer import Citer
from auto_lorebook.cli.screens.screen import Key, Screen
from auto_lorebook.lore.attributes import KNOWN, attribute_name
from auto_lorebook.lore.entity import ACCOUNT, RELATION_STATUSES, RELATION_VISIBILITIES
from auto_lorebook.lore.errors import LoreError
from auto_lorebook.lore.names import split_list
from auto_lorebook.review import decisions as d
from auto_lorebook.review.card import Card

Part = tuple[str | int, ...]


class Reviser:
    def __init__(
        self,
        screen: Screen,
        card: Card,
        names: Callable[[], list[str]],
        decide: Callable[[d.Decision], str],
        citer: Citer,
    ) -> None:
        self._screen, self._proposal = screen, card.proposal
        self._names, self._decide, self._citer = names, decide, citer

    def keys(self) -> list[Key]:
        proposal = self._proposal
        match proposal.kind:
            case "fact":
                label = "attribute" if proposal.sets else ""
                return [
                    Key("e", "edit", "Edit the wording. The quote stays as said.", self._wording),
                    Key("v", label, "Change, add or drop an attribute.", self._attribute),
                ]
            case "name":
                summary = partial(self._ask, "Who or what it is", ("summary",), proposal.summary)
                return [Key("e", "edit", "Edit its summary.", summary)]
            case "party":
                return [
                    Key("e", "edit", "Change a member's name or player.", self._member),
                    Key("-", "drop member", "Leave someone out.", self._drop_member),
                ]
            case "story":
                title = partial(self._ask, "The game's title", ("entity",), proposal.entity)
                keys = [
                    Key("e", "edit recap", "Edit the recap.", self._recap),
                    Key("s", "edit scene", "Edit a scene's name, summary or people.", self._scenes),
                    Key("-", "drop scene", "Leave a scene out.", self._drop_scene),
                ]
                rename = Key("n", "", "Give the game's new event another name.", title)
                return [*(keys if proposal.scenes else keys[:1]), rename]
            case "scene":
                return [Key("e", "edit", "Edit its name, summary or people.", self._scenes)]
            case "account":
                return [Key("e", "edit", "Edit a paragraph.", self._paragraph)]
        return [
            Key("e", "edit", "Change its type, status, visibility or reason.", self._relation),
            Key("s", "swap ends", "Turn it round.", partial(self._decide, d.SwapEnds())),
        ]

    def _revise(self, part: Part, value: object = None) -> str:
        return self._decide(d.Revise(part, value))

    def _ask(self, prompt: str, part: Part, now: str | None, choices: Sequence[str] = ()) -> None:
        self._screen.ask(prompt, partial(self._revise, part), now or "", choices)

    def _menu(self, what: str, acts: dict[str, Callable[[], str | None]]) -> None:
        self._screen.choose(f"Edit {what}", list(acts), lambda choice: acts[choice]())

    def _wording(self) -> None:
        def reword(text: str) -> str:
            done = self._decide(d.Amend(text))
            self._citer.check_rewording(self._proposal, text)
            return done

        self._screen.ask("The fact", reword, self._proposal.text, self._names(), within=True)

    def _attribute(self) -> str | None:
        sets = self._proposal.sets

        def value_of(typed: str) -> None:
            if not (name := attribute_name(typed)):
                raise LoreError("The attribute needs a name.")
            self._ask(f"{name} (empty drops it)", ("sets", name), sets.get(name), self._names())

        def chosen(at: int) -> None:
            if at < len(sets):
                value_of(list(sets)[at])
            else:
                self._screen.ask("The attribute", value_of, "", KNOWN)

        return self._screen.pick("Attribute", [*sets, "a new one"], chosen)

    def _member(self) -> str | None:
        def chosen(at: int) -> None:
            member = self._proposal.about[at]
            labels = {"name": "name", "played_by": "player", "summary": "summary"}
            self._menu(
                member.name,
                {
                    label: partial(
                        self._ask, label.capitalize(), ("about", at, key), getattr(member, key)
                    )
                    for key, label in labels.items()
                },
            )

        return self._screen.pick("Member", [m.name for m in self._proposal.about], chosen)

    def _drop_member(self) -> str | None:
        names = [member.name for member in self._proposal.about]
        return self._screen.pick("Drop", names, lambda at: self._revise(("about", at)))

    def _recap(self) -> str | None:
        texts = self._proposal.text.split("\n\n") if self._proposal.section == ACCOUNT else [""]

        def rewrite(at: int, text: str) -> str:
            return self._decide(d.Amend("\n\n".join([*texts[:at], text, *texts[at + 1 :]])))

        return self._screen.pick(
            "Paragraph",
            texts,
            lambda at: self._screen.ask("The recap", partial(rewrite, at), texts[at]),
        )

    def _scenes(self) -> str | None:
        return self._screen.pick("Scene", [s.name for s in self._proposal.scenes], self._scene)

    def _scene(self, at: int) -> None:
        scene = self._proposal.scenes[at]

        def people(role: str) -> None:
            self._screen.ask(
                f"{role.capitalize()}, parted by commas",
                lambda typed: self._revise(("scenes", at, role), split_list(typed)),
                ", ".join(getattr(scene, role)),
            )

        self._menu(
            scene.name,
            {
                "name": partial(self._ask, "Name", ("scenes", at, "name"), scene.name),
                "summary": partial(self._ask, "Summary", ("scenes", at, "summary"), scene.summary),
                "present": partial(people, "present"),
                "mentioned": partial(people, "mentioned"),
            },
        )

    def _drop_scene(self) -> str | None:
        names = [scene.name for scene in self._proposal.scenes]
        return self._screen.pick("Drop", names, lambda at: self._revise(("scenes", at)))

    def _paragraph(self) -> str | None:
        texts = [fact.text for fact in self._proposal.facts]
        return self._screen.pick(
            "Paragraph",
            texts,
            lambda at: self._ask(f"Paragraph {at + 1}", ("facts", at, "text"), texts[at]),
        )

    def _relation(self) -> None:
        tie = self._proposal.relation
        assert tie

        def one_of(key: str, choices: Sequence[str]) -> None:
            self._screen.choose(key.capitalize(), choices, partial(self._revise, ("relation", key)))

        self._menu(
            "the relation",
            {
                "type": partial(self._ask, "Type", ("relation", "type"), tie.type),
                "status": partial(one_of, "status", RELATION_STATUSES),
                "visibility": partial(one_of, "visibility", RELATION_VISIBILITIES),
                "reason": partial(self._ask, "Reason", ("relation", "reason"), tie.reason),
            },
        )
