"""The six tools. Their docstrings and annotations are what a client's model reads."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Annotated, Any, Literal

from pydantic import Field

from auto_lorebook.chat.agent import Agent
from auto_lorebook.chat.distil import Distiller
from auto_lorebook.chat.memory import MAX_NOTE, Memory
from auto_lorebook.chat.recollect import MEMORY_BUDGET, memory_text, recollect
from auto_lorebook.index.fulltext import Kind
from auto_lorebook.lore.entity import Category
from auto_lorebook.lore.wording import tokens
from auto_lorebook.mcp.proposing import MAX_NAME, MAX_TEXT, propose
from auto_lorebook.recall.context import (
    DEFAULT_BUDGET,
    DEFAULT_DEPTH,
    ContextOptions,
    gather_context,
)
from auto_lorebook.recall.messages import split_messages
from auto_lorebook.recall.query import KINDS
from auto_lorebook.recall.search import search
from auto_lorebook.wiki.view.canon import Canon
from auto_lorebook.wiki.view.dossier import dossier, dossier_json

if TYPE_CHECKING:
    from auto_lorebook.recall.semantic import Semantic

Result = dict[str, Any]
Name = Annotated[str, Field(max_length=MAX_NAME, description="An entity's name, alias or id.")]


class Tools:
    """Each call opens the wiki afresh, so it sees every edit and may come from any thread."""

    def __init__(self, agent: Agent, semantic: "Callable[[Canon], Semantic | None]") -> None:
        self._agent, self._semantic = agent, semantic

    def search_lore(
        self,
        query: Annotated[str, Field(description="Plain words or a question; no operators.")],
        kind: Kind | None = None,
        limit: Annotated[int, Field(ge=1, le=50)] = 8,
    ) -> Result:
        """Search the wiki's entities, approved facts and source passages, best first.

        A passage is raw talk that nobody has checked. A misspelt name is forgiven.
        """
        with self._agent.looking() as canon:
            found = search(canon, query, (kind,) if kind else KINDS, limit, self._semantic(canon))
        rows = [hit.as_json() | {"citation": hit.citation} for hit in found.hits]
        for row in rows:  # they are for a screen, and would only cost a model tokens
            del row["snippet"], row["highlights"]
        return {"results": rows, "signals": found.signals, "warnings": found.notes}

    def list_documents(self) -> Result:
        """List the sources whose passages can be searched, in the order of the story."""
        with self._agent.looking() as canon:
            sources = canon.sources()
        return {
            "documents": [
                {"source_id": s.source_id, "title": s.title, "date": s.session_date}
                for s in sources
            ]
        }

    def get_entity(self, name: Name) -> Result:
        """Get all that the wiki says of a character, location, faction, event, item or concept.

        Each fact has a status: hearsay and speculation may be false, and disproven is false.
        """
        with self._agent.looking() as canon:
            return dossier_json(dossier(canon, canon.find(name)))

    def get_context(
        self,
        text: Annotated[str, Field(description="The latest messages, or a scene's description.")],
        budget: Annotated[int, Field(ge=0, le=100_000, description="Tokens.")] = DEFAULT_BUDGET,
        depth: Annotated[int, Field(ge=0, description="Messages to look back.")] = DEFAULT_DEPTH,
    ) -> Result:
        """Get the lore that a conversation calls for as `text`, and what you noted as `memory`.

        Call it before writing a turn of the story. Pinned notes in `memory` outrank the lore.
        """
        messages = split_messages(text)
        with self._agent.looking() as canon:
            memory = Memory(self._agent, canon)
            recalled = recollect(memory, "\n".join(messages[-2:]), min(MEMORY_BUDGET, budget // 4))
            noted = memory_text(recalled, memory.scene(), memory.notes("pin"))
            options = ContextOptions(max(budget - tokens(noted), 0), depth, semantic=self._semantic)
            lore = gather_context({"": canon}, messages, options)
        return lore.as_json() | {
            "pinned": [entry.as_json() for entry in lore.pinned],
            "selected": [entry.as_json() for entry in lore.selected],
            "memory": noted,
            "tokens": lore.tokens + tokens(noted),
        }

    def remember(
        self,
        text: Annotated[
            str, Field(max_length=MAX_NOTE, description="A sentence that stands alone.")
        ],
        kind: Literal["fact", "preference"] = "fact",
    ) -> Result:
        """Note something for later conversations; get_context brings it back. It is not canon."""
        with self._agent.looking() as canon:
            memory = Memory(self._agent, canon)
            note = memory.jot(kind, text)
            Distiller(memory, None).summarise()
        return {"id": note.id, "status": "remembered"}

    def propose_fact(
        self,
        entity: Name,
        text: Annotated[
            str, Field(max_length=MAX_TEXT, description="A sentence that stands alone.")
        ],
        category: Annotated[Category, Field(description="Used if the entity is new.")] = "concepts",
        status: Literal["authoritative", "trustworthy", "hearsay", "speculation"] = "authoritative",
    ) -> Result:
        """Suggest a lasting fact about the world. The wiki changes only if its owner approves."""
        with self._agent.looking() as canon:
            proposal_id = propose(canon, self._agent, entity, text, category, status)
        return {"id": proposal_id, "status": "sent for review"}
