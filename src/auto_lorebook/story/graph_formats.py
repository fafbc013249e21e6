"""The graph for other programs. In each format, users' text can only ever be a label."""

import json
import re
from collections.abc import Callable
from typing import Any
from xml.etree import ElementTree

from auto_lorebook.lore.record import one_line, printable
from auto_lorebook.story.graph import LINKED, Edge, Graph
from auto_lorebook.wiki.view.dossier import now_json

_EDGE_KEYS = ("type", "status", "visibility", "reason", "event")


def _plain(text: str) -> str:
    return re.sub("[\ufffe\uffff]", "\ufffd", printable(one_line(text)))


def _is_faint(edge: Edge) -> bool:
    return bool(edge.marks) or edge.type == LINKED


def _flags(edge: Edge) -> dict[str, bool]:
    return {"former": edge.is_former, "rumoured": edge.is_rumoured}


def mermaid(graph: Graph) -> str:
    def label(text: str) -> str:
        coded = re.sub(r"[!-&*+/:-@\[-`{-~]", lambda found: f"#{ord(found[0])};", _plain(text))
        return f'"{coded}"'

    keys = {entity_id: f"n{number}" for number, entity_id in enumerate(graph.nodes, 1)}
    lines = [f"{keys[node.id]}[{label(node.name)}]" for node in graph.nodes.values()]
    lines += [
        f"{keys[e.source]} {'-.->' if _is_faint(e) else '-->'}|{label(e.label)}| {keys[e.target]}"
        for e in graph.edges
    ]
    return "".join(["flowchart LR\n", *(f"  {line}\n" for line in lines)])


def dot(graph: Graph) -> str:
    def quoted(text: str) -> str:
        return '"' + re.sub(r'["\\]', r"\\\g<0>", _plain(text)).replace("&", "&amp;") + '"'

    lines = [f"{quoted(node.id)} [label={quoted(node.name)}]" for node in graph.nodes.values()]
    for edge in graph.edges:
        style = ", style=dashed" if _is_faint(edge) else ""
        ends = f"{quoted(edge.source)} -> {quoted(edge.target)}"
        lines.append(f"{ends} [label={quoted(edge.label)}{style}]")
    return "".join(["digraph lore {\n", *(f"  {line};\n" for line in lines), "}\n"])


def graphml(graph: Graph) -> str:
    root = ElementTree.Element("graphml", xmlns="http://graphml.graphdrawing.org/xmlns")
    for owner, keys in (("node", ("label", "category", "state")), ("edge", _EDGE_KEYS)):
        for key in keys:
            declared = {"id": key, "for": owner, "attr.name": key, "attr.type": "string"}
            ElementTree.SubElement(root, "key", declared)
    for key in ("former", "rumoured"):
        declared = {"id": key, "for": "edge", "attr.name": key, "attr.type": "boolean"}
        ElementTree.SubElement(
            ElementTree.SubElement(root, "key", declared), "default"
        ).text = "false"
    body = ElementTree.SubElement(root, "graph", id="lore", edgedefault="directed")

    def put(tag: str, ids: dict[str, str], data: dict[str, str | None]) -> None:
        element = ElementTree.SubElement(body, tag, {k: _plain(v) for k, v in ids.items()})
        for key, value in data.items():
            if value:
                ElementTree.SubElement(element, "data", key=key).text = _plain(value)

    for n in graph.nodes.values():
        put("node", {"id": n.id}, {"label": n.name, "category": n.category, "state": n.state})
    for edge in graph.edges:
        data = {key: getattr(edge, key) for key in _EDGE_KEYS}
        data |= {key: "true" for key, applies in _flags(edge).items() if applies}
        put("edge", {"source": edge.source, "target": edge.target}, data)
    ElementTree.indent(root)
    return f'<?xml version="1.0" encoding="UTF-8"?>\n{ElementTree.tostring(root, "unicode")}\n'


def edge_json(edge: Edge) -> dict[str, Any]:
    fields = {key: getattr(edge, key) for key in _EDGE_KEYS} | _flags(edge)
    return {"from": edge.source, "to": edge.target, **fields, "facts": [f.id for f in edge.steps]}


def graph_json(graph: Graph) -> dict[str, Any]:
    nodes = [
        {"id": node.id, "entity": node.name, "category": node.category, "state": node.state}
        | {"now": now_json(node)}
        for node in graph.nodes.values()
    ]
    return {"nodes": nodes, "edges": list(map(edge_json, graph.edges))}


FORMATS: dict[str, Callable[[Graph], str]] = {
    "mermaid": mermaid,
    "dot": dot,
    "graphml": graphml,
    "json": lambda graph: json.dumps(graph_json(graph), indent=2) + "\n",
}
