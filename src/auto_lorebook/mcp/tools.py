"""The tools. Their docstrings and annotations are what a client's model reads."""

from typing import Annotated, Any, Literal

from pydantic import Field

from auto_lorebook.app.client_proposals import MAX_NAME, MAX_TEXT, propose
from auto_lorebook.app.memory import context_and_memory, open_memory, remember
from auto_lorebook.app.search import Kind, search_view
from auto_lorebook.app.user import User
from auto_lorebook.chat.agent import Agent
from auto_lorebook.chat.memory import MAX_NOTE
from auto_lorebook.lore.entity import Category
from auto_lorebook.lore.wording import tokens
from auto_lorebook.recall.context import DEFAULT_BUDGET, DEFAULT_DEPTH
from auto_lorebook.recall.messages import split_messages
from auto_lorebook.story.brief import brief
from auto_lorebook.wiki.view.dossier import dossier, dossier_json
from auto_lorebook.wiki.view.labels import present_first

Result = dict[str, Any]
Name = Annotated[str, Field(max_length=MAX_NAME, description="An entity's name, alias or id.")]


class Tools:
    """Each call opens the wiki afresh, so it sees every edit and may come from any thread."""

    def __init__(self, agent: Agent, user: User) -> None:
        self._agent, self._user = agent, user

    def search_lore(
        self,
        query: Annotated[str, Field(description="Plain words or a question; no operators.")],
        kind: Kind | None = None,
        limit: Annotated[int, Field(ge=1, le=50)] = 8,
    ) -> Result:
        """Search the wiki's entities, approved facts, notes and source passages, best first.

        A passage is raw talk that nobody has checked. A `former` fact is no longer true.
        A misspelt name is forgiven.
        """
        with open_memory(self._agent, self._user) as memory:
            found = search_view(memory.canon, self._user, query, kind, limit)
        rows = [hit.as_json() | {"citation": hit.citation} for hit in found.hits]
        for row in rows:  # they are for a screen, and would only cost a model tokens
            del row["snippet"], row["highlights"]
        return {"results": rows, "signals": found.signals, "warnings": found.notes}

    def list_documents(self) -> Result:
        """List the sources whose passages can be searched, in the order of the story."""
        with open_memory(self._agent, self._user) as memory:
            sources = memory.canon.sources()
        return {
            "documents": [
                {"source_id": s.source_id, "title": s.title, "date": s.session_date}
                for s in sources
            ]
        }

    def get_entity(self, name: Name) -> Result:
        """Get all that the wiki says of a person, place, faction, event, item, concept or thread.

        Each fact has a status: hearsay and speculation may be false, and disproven is false.
        `now` is how it stands. A `former` fact was true and no longer is.
        `notes` is what the wiki's owner wrote about it, in Markdown.
        """
        with open_memory(self._agent, self._user) as memory:
            canon = memory.canon
            entity = canon.find(name)
            entity = entity.model_copy(update={"facts": present_first(canon, entity.facts)})
            told = dossier_json(dossier(canon, entity))
        told["related_facts"].sort(key=lambda fact: fact["former"])
        return {key: told[key] for key in ("id", "entity", "now", *told)}

    def get_brief(self) -> Result:
        """Get how things stand: last game's recap, the party, where it is and what it holds, the
        open threads, who is at hand, and recent deaths and changes. Call it before a session.
        """
        with open_memory(self._agent, self._user) as memory:
            return brief(memory.canon).as_json()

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
        with open_memory(self._agent, self._user) as memory:
            lore, noted = context_and_memory(memory, self._user, messages, budget, depth)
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
        with open_memory(self._agent, self._user) as memory:
            note = remember(memory, kind, text)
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
        with open_memory(self._agent, self._user) as memory:
            proposal_id = propose(memory.canon, self._agent, entity, text, category, status)
        return {"id": proposal_id, "status": "sent for review"}
