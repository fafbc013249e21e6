"""Edits to different facts always merge cleanly, keeping every fact and comment."""

from hypothesis import given, settings
from hypothesis import strategies as st

from auto_lorebook.files.yaml_read import load
from auto_lorebook.gitwork.merge import merge_yaml

FATES = st.sampled_from(["keep", "delete", "reword", "remark", "head"])


def written(facts, indent):
    lines = ["entity: A", "facts:"]
    for name, fate in facts:
        text = f"{name} {'changed' if fate == 'reword' else 'said'}"
        rows = [f"# over {name}"] * (fate == "head") + [f"- id: {name}", f"  text: {text}"]
        rows[-1] += f"  # beside {name}" * (fate == "remark")
        lines += [" " * indent + row for row in rows if fate != "delete"]
    return "\n".join([*lines, "last: 1", ""]).encode()


@settings(max_examples=150)
@given(
    old=st.lists(st.tuples(st.booleans(), FATES), max_size=4),
    added=st.tuples(st.lists(FATES, max_size=2), st.lists(FATES, max_size=2)),
    indents=st.tuples(st.sampled_from([0, 2, 4]), st.sampled_from([0, 2])),
)
def test_edits_to_different_facts_merge(old, added, indents):
    base = written([(f"f{n}", "keep") for n in range(len(old))], indents[0])
    new = [
        [(f"{side}{n}", fate) for n, fate in enumerate(fates)]
        for side, fates in zip("ot", added, strict=True)
    ]
    sides = [
        [(f"f{n}", fate if who == side else "keep") for n, (who, fate) in enumerate(old)]
        + new[side]
        for side in (0, 1)
    ]
    merged, clean, _ = merge_yaml(base, *map(written, sides, indents), "a.yaml")
    everything = [(f"f{n}", fate) for n, (_, fate) in enumerate(old)] + new[0] + new[1]
    expected = written(everything, 0).decode()
    assert clean
    assert (load(merged.decode(), "a").get("facts") or None) == load(expected, "a")["facts"]
    for comment in (line[line.index("#") :] for line in expected.splitlines() if "#" in line):
        assert merged.decode().count(comment) == 1
