"""The category that a vault's folder, type or tag stands for, in the hobby's main languages."""

from auto_lorebook.exchange.books.book import category_named
from auto_lorebook.lore.names import words

_WORDS = {
    "characters": "party monster creature villain bestiary "
    "personnage pnj pj dieux personaje dioses personagem personagens deuses "
    "personaggi personaggio png charakter charaktere figuren personen nsc götter "
    "personage postać postacie postaci postavy персонаж персонажи нип",
    "locations": "atlas village dungeon tavern inn shop kingdom country nation building "
    "lieu lieux endroit ville région lugar lugares ciudad ciudades ubicaciones locais cidade "
    "luogo luoghi città ort orte stadt städte schauplätze plaatsen locatie miejsca lokacje "
    "místa lokace места локации города",
    "factions": "cult clan guilde facción facciones organizaciones gremio facção facções "
    "organizações fazione fazioni organizzazioni fraktion fraktionen organisationen gilden "
    "factie organisatie frakcje organizacje frakce фракции организации",
    "events": "session recap événement histoire séance evento sesión sesiones historia sessão "
    "sessões eventi sessioni storia ereignis ereignisse sitzungen geschichte gebeurtenissen "
    "sessie wydarzenia sesje události события сессии",
    "items": "loot treasure relic ship vehicle objet objeto artefacto itens oggetto oggetti "
    "gegenstand gegenstände artefakte voorwerpen przedmioty předměty предметы артефакты",
    "threads": "quest sidequest hook mystery mysteries quête misión misiones missão missões "
    "missione missioni aufträge auftrag questen zadania úkoly квесты задания",
}
_CATEGORIES = {
    word.removesuffix("s"): category for category, said in _WORDS.items() for word in words(said)
}
# "Player Notes" says whose they are, and not what they are about.
_OWNERS = frozenset("player pc party character".split())
_PAPERS = frozenset("note handout guide journal info resource rule facing option".split())


def category_of(label: object) -> str | None:
    said = [word.removesuffix("s") for word in words(label)] if isinstance(label, str) else []
    if _PAPERS.intersection(said):
        said = [word for word in said if word not in _OWNERS]
    # The last word says most: "Party Loot" holds items.
    found = (category_named(word) or _CATEGORIES.get(word) for word in reversed(said))
    return next(filter(None, found), None)
