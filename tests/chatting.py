"""Runs a chat from a pipe, and looks at what was sent and kept."""

from support import cli


def chat(*lines, args=(), code=0):
    return cli("chat", *args, stdin="".join(f"{line}\n" for line in lines), code=code)


def last(model):
    return [call for call in model.calls if call.body.get("stream")][-1]


def turns(*args):
    return cli("memory", "list", "--layer", "L0", "--json", *args).json
