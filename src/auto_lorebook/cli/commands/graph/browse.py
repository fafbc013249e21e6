"""The `graph` commands that only look."""

from typing import Annotated

import typer

from auto_lorebook.cli.completion import words
from auto_lorebook.cli.options import As, Json, Output, Until, checked, entity_argument, flag
from auto_lorebook.cli.terminal.delivery import deliver
from auto_lorebook.cli.terminal.output import Piece, say, show, show_indented, show_json, show_table
from auto_lorebook.cli.workspace import viewed
from auto_lorebook.lore.errors import LoreError
from auto_lorebook.lore.record import one_of
from auto_lorebook.lore.wording import counted
from auto_lorebook.story.graph import LINKED, Edge, Graph, around, graph_of, related, steps_of
from auto_lorebook.story.graph_formats import FORMATS, edge_json, graph_json
from auto_lorebook.wiki.view.canon import Canon

Centre = Annotated[
    str | None, entity_argument("NAME", "The entity at the centre. Left out: the whole graph.")
]
Depth = Annotated[int, typer.Option(min=1, max=20, metavar="N", help="How many steps from NAME.")]
Links = Annotated[bool, flag("--links", "Also join entities that a fact names together.")]
From = Annotated[str, entity_argument("FROM")]
To = Annotated[str, entity_argument("TO")]

_GROW = "Try `auto-lorebook graph extend`, or --links."


def _chosen(canon: Canon, name: str | None, depth: int, links: bool) -> Graph:
    """A neighbourhood has its centre first."""
    if name is not None:
        return around(canon, canon.find(name).id, depth, links=links)
    return graph_of(canon, links=links).with_links()


def _step(graph: Graph, edge: Edge, here: str) -> list[Piece]:
    arrow = "—" if edge.type == LINKED else "→" if edge.source == here else "←"
    aside = f"  {edge.reason}" if edge.reason else ""
    label = f"{edge.label} {arrow} " if arrow != "←" else f"← {edge.label}: "
    return [(label, "magenta"), (graph.nodes[edge.other(here)].name, "bold"), (aside, "dim")]


def _show_tree(graph: Graph, centre: str, depth: int) -> None:
    """Every edge shows once, and an entity opens out where it is nearest to the centre."""
    first, shown = graph.reach(centre), set[int]()

    def branch(here: str, indent: str, left: int) -> None:
        edges = [e for e in graph.touching(here) if id(e) not in shown and e is not first[here]]
        shown.update(map(id, edges))
        for edge in edges:
            is_last = edge is edges[-1]
            show((indent + ("└─ " if is_last else "├─ "), "dim"), *_step(graph, edge, here))
            if left > 1 and first[edge.other(here)] is edge:
                branch(edge.other(here), indent + ("   " if is_last else "│  "), left - 1)

    show((graph.nodes[centre].name, "bold cyan"))
    branch(centre, "", depth)


def show_graph(
    name: Centre = None,
    depth: Depth = 2,
    links: Links = False,
    audience: As = None,
    until: Until = None,
    as_json: Json = False,
) -> None:
    """List every relation, or show one entity's neighbourhood as a tree.

    Example: auto-lorebook graph show "Maren Vale" --depth 3
    """
    with viewed(audience, until) as canon:
        is_a_list = name is None and not (links or as_json)
        graph = related(canon) if is_a_list else _chosen(canon, name, depth, links)
    if as_json:
        show_json(graph_json(graph))
        return
    if name is not None:
        _show_tree(graph, next(iter(graph.nodes)), depth)
    elif graph.edges:
        names = {entity_id: node.name for entity_id, node in graph.nodes.items()}
        rows = ((names[e.source], e.label, names[e.target], e.reason) for e in graph.edges)
        show_table(("From", "Relation", "To", "Reason"), rows)
    if not graph.edges:
        say(f"There are no relations here yet. {_GROW}")


def path(
    start: From,
    end: To,
    links: Links = False,
    audience: As = None,
    until: Until = None,
    as_json: Json = False,
) -> None:
    """Show the shortest chain of relations between two entities, whichever way each points.

    Example: auto-lorebook graph path Wren Gullwick
    """
    with viewed(audience, until) as canon:
        one, other = canon.find(start), canon.find(end)
        graph = around(canon, one.id, links=links, goal=other.id)
    edges, here = graph.path(one.id, other.id), one.id
    if edges is None:
        raise LoreError(f"No chain of relations joins {one.name} and {other.name}. {_GROW}")
    if as_json:
        show_json(list(map(edge_json, edges)))
        return
    show((one.name, "bold cyan"))
    for edge in edges:
        show_indented("  ", *_step(graph, edge, here))
        here = edge.other(here)


def history(
    start: From,
    end: To,
    audience: As = None,
    until: Until = None,
    as_json: Json = False,
) -> None:
    """Show how two entities' relations changed, oldest first.

    Example: auto-lorebook graph history Wren Tidewardens
    """
    with viewed(audience, until) as canon:
        ends = {entity.id: entity for entity in map(canon.find, (start, end))}
        steps = [s for s in steps_of(canon, ends.values()) if s.target in ends]
        if as_json:
            show_json(
                [
                    {"from": s.source, **s.relation.model_dump(), "to": s.target}
                    | {"fact": s.fact.model_dump(mode="json")}
                    for s in steps
                ]
            )
            return
        calendar = canon.wiki.context().calendar
        for step in steps:
            tie, fact = step.relation, step.fact
            event = canon.entity(canon.target(tie.event or "") or "")
            source = canon.source(fact.source_id)
            when = [calendar.spell(event.date)] if event and event.date else []
            when += [event.name] if event else [source.title] if source else []
            marks = [tie.status, tie.visibility]
            if fact.former:
                marks.append("former")
            if not fact.is_believed:
                marks.append("disproven" if fact.status == "disproven" else "rumoured")
            show(
                (f"{ends[step.source].name} → {ends[step.target].name}: ", "bold"),
                (f"{tie.type} ({', '.join(marks)})", "magenta"),
                (f"  {', '.join([*when, fact.id])}", "dim"),
            )
            for text in filter(None, [None if tie.names_in(fact.text) else fact.text, tie.reason]):
                show_indented("  ", text)
    if not steps:
        say("They have no relation. Add one with `auto-lorebook graph add FROM TO`.")


def export(
    form: Annotated[
        str,
        typer.Argument(
            metavar="FORMAT",
            help=f"{', '.join(FORMATS)}.",
            parser=checked(one_of("format", list(FORMATS))),
            autocompletion=words(FORMATS),
        ),
    ],
    name: Centre = None,
    depth: Depth = 2,
    links: Links = False,
    output: Output = None,
    audience: As = None,
    until: Until = None,
) -> None:
    """Write the graph, or one entity's neighbourhood, for another program.

    Example: auto-lorebook graph export mermaid --as players --output graph.mmd
    """
    with viewed(audience, until) as canon:
        graph = _chosen(canon, name, depth, links)
    if name is None and form in ("mermaid", "dot"):  # a picture has no use for lone entities
        graph = graph.only(entity_id for entity_id in graph.nodes if graph.touching(entity_id))
    deliver(canon.wiki, FORMATS[form](graph), output, counted(len(graph.edges), "relation"))
