"""Who is in a scene, and what each of them calls the others."""

from collections.abc import Sequence

from auto_lorebook.chat.agent import STRANGER, USER, Agent
from auto_lorebook.chat.briefing import Company
from auto_lorebook.chat.memory import Memory
from auto_lorebook.chat.persona import Persona
from auto_lorebook.lore.errors import LoreError

MAX_CAST = 8


class Cast:
    def __init__(self) -> None:
        self.agents: list[Agent] = []
        self.persona: Persona | None = None
        self._strangers: dict[str, list[str]] = {}  # by an agent's slug, the ids unknown to it

    def add(self, agent: Agent) -> None:
        if any(agent.slug == other.slug for other in self.agents):
            raise LoreError(f"{agent.name} is here already.")
        if self.persona and self.persona.name.casefold() == agent.name.casefold():
            raise LoreError(f"You are playing {agent.name}. Choose another persona first.")
        if len(self.agents) == MAX_CAST:
            raise LoreError(
                f"A scene holds at most {MAX_CAST}, as each reply is a call of its own."
            )
        self.agents.append(agent)

    def remove(self, agent: Agent) -> None:
        if self.agents == [agent]:
            raise LoreError(f"Only {agent.name} is here. Let someone else join first, or quit.")
        self.agents.remove(agent)

    def play(self, persona: Persona | None) -> None:
        if persona and persona.name.casefold() in (agent.name.casefold() for agent in self.agents):
            raise LoreError(f"{persona.name} is in this scene already. Choose another persona.")
        self.persona = persona

    def name_for(self, listener: Memory, who: Agent | Persona | None) -> str:
        """A name may itself be a secret, so it is looked up in the listener's view."""
        if who is None or who.character is None:
            return who.name if who else USER
        if entity := listener.canon.entity(who.character):
            return entity.name
        met = self._strangers.setdefault(listener.agent.slug, [])
        if who.character not in met:
            met.append(who.character)
        number = met.index(who.character) + 1
        return STRANGER if number == 1 else f"{STRANGER} {number}"

    def company(self, speaker: Memory, present: Sequence[Agent]) -> Company:
        others = [self.name_for(speaker, agent) for agent in present if agent != speaker.agent]
        if self.persona is None:
            return Company(others)
        return Company(others, self.name_for(speaker, self.persona), self.persona.description)
