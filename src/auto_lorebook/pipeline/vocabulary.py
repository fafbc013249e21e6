"""The names that a wiki can teach a transcriber."""

from auto_lorebook.audio.listener import Vocabulary
from auto_lorebook.lore.corrections import CorrectionsFile
from auto_lorebook.lore.source import Speaker
from auto_lorebook.lore.view import PLAYERS, View
from auto_lorebook.store.layout import CORRECTIONS
from auto_lorebook.wiki.view.canon import Canon
from auto_lorebook.wiki.view.present import party_members
from auto_lorebook.wiki.wiki import Wiki

_GAMES_IN_PLAY = 2


def vocabulary(wiki: Wiki, speakers: list[Speaker], *, for_a_server: bool) -> Vocabulary:
    canon = Canon(wiki)
    played = [s.character for s in (*speakers, *wiki.context().recurring_speakers) if s.character]
    party = [name for member in party_members(canon) for name in member.names]
    latest = (
        held for game in canon.games[::-1][:_GAMES_IN_PLAY] for held in canon.citing(game)[::-1]
    )
    lately = canon.outlines(dict.fromkeys(held.entity_id for held in latest))
    in_play = [*played, *party, *(e.name for e in lately if e.category != "threads")]
    pairs = [
        (c.wrong, c.right) for c in wiki.folder.record(CorrectionsFile, CORRECTIONS).corrections
    ]
    for info in wiki.sources.all()[0]:
        pairs += (
            info.name_corrections | wiki.sources.sidecar(info.source_id).name_corrections
        ).items()
    public = None
    if for_a_server:
        players = Canon(wiki, View(PLAYERS))
        loose = [*played, *(right for _, right in pairs)]
        public = [*_names(players), *(name for name in loose if not players.gives_away(name))]
    return Vocabulary([*played, *_names(canon)], in_play, pairs, public)


def _names(canon: Canon) -> list[str]:
    """A thread's or a game's title is made up, and nobody says it."""
    listed = (e for e in canon.listing() if e.category != "threads" and not canon.is_recap(e.id))
    return [name for entity in listed for name in (entity.name, *entity.aliases)]
