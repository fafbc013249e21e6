"""Plays a scene in an installed SillyTavern through the proxy, and brings it into canon."""

import json

import sillytavern
from model_server import streamed
from support import cli

pytestmark = sillytavern.needed

GREETING = "The ferry bumps the pier."
TOLD = "Odo Brack is the harbourmaster of Gullwick."
CARD = {"name": "Teller", "description": "Tells the tale.", "first_mes": GREETING}
CARD["mes_example"] = "<START>\n{{user}}: An example.\n{{char}}: Its answer."

OPEN = """await S.processDroppedFiles([new File([given[0]], 't.json', {type: 'application/json'})]);
    await S.selectCharacterById(S.characters.findIndex((card) => card.name === 'Teller'));
    $('#api_button_openai').trigger('click');
    while (S.online_status === 'no_connection') await new Promise((go) => setTimeout(go, 100));"""
COMMAND = """await SillyTavern.getContext().executeSlashCommandsWithOptions(given[0]);
    if (given[1]) await S.Generate(given[1]);
    $('#send_textarea').val('');
    return S.chat.map((message) => message.mes)"""


def test_a_scene_with_a_swipe_and_side_calls_comes_back_as_it_was_shown(
    coast, server, serve, tmp_path
):
    proxy, server.models = serve("--keep"), [{"id": "local"}]
    with sillytavern.page(tmp_path / "sillytavern", proxy.url) as run:

        def play(command, generate, reply):
            whole = streamed(reply[:7], reply[7:])
            whole.body.append(b"[DONE]")
            server.answer = lambda call: whole if call.body["stream"] else reply
            before, shown = len(server.calls), run(COMMAND, command, generate)
            assert len(server.calls) == before + 1, shown
            return shown

        assert run(OPEN, json.dumps(CARD)) is None
        play("/send I look for Maren.", "normal", "She waves from the lamp room.")
        assert "She keeps the light." in server.calls[-1].prompt
        play("/send Who runs Gullwick?", "normal", "Odo Brack is a walrus.")
        assert "eleven piers" in server.calls[-1].prompt
        assert play("/swipe await=true", None, TOLD)[-1] == TOLD
        play("/pass", "impersonate", "I steal the bell.")
        play("/send I bow to Odo Brack.", "normal", "He nods.")
        play("/pass", "continue", "He lets you by.")
        shown = play("/gen Name the mood in one word.", None, "Damp.")

    assert not any("drowned" in call.prompt for call in server.calls)
    assert len({call.body["messages"][0]["content"] for call in server.calls[:3]}) == 1
    assert len(shown) == 7 and shown[-1] == "He nods. He lets you by."
    kept = cli("memory", "list", "--as", "players", "--json").json
    assert [turn["text"] for turn in kept] == shown
    source = cli("memory", "send", "--as", "players").out.strip()
    cli("run", source, "--engine", "offline", "--yes")
    assert TOLD in cli("context", "Odo Brack", "--as", "players").out
