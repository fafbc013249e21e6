"""The vocabulary of `privacy`, a language or two to a line. `_` joins the words of a phrase."""

# Nouns that can only mean "secrets", wherever a name stands beside them.
SECRETS = """
secrets
geheimnis geheimnisse geheimen hemlighet hemligheter hemmelighed hemmeligheder hemmeligheter
segredo segredos
sekret sekrety tajemnica tajemnice tajemství salaisuus salaisuudet titok titkok
секрет секреты тайна тайны секрети таємниці
"""
# As a noun these mean "secrets", but after one, "secret".
SECRETS_IF_FIRST = "secretos segreti"
SPOILERS = """
spoiler spoilers spoilery spoilerit divulgâcheur divulgâcheurs спойлер спойлеры ネタバレ 剧透 劇透
"""
# Alone they hide, but they may be part of a name, as in "The Secret Garden".
HIDDEN = """
secret private hidden confidential classified unrevealed
secrète secrètes privé privée privés privées caché cachée cachés cachées confidentiel confidentielle
geheim geheime geheimes geheimer privat privates versteckt versteckte verborgen verborgene
vertraulich
secreto secreta secretas privado privada privados privadas oculto oculta ocultos ocultas
confidencial escondido
segreto segreta segrete privato privata privati nascosto nascosta nascosti nascoste riservato
riservate
tajne tajny tajna sekretne prywatne prywatny ukryte ukryty poufne tajné skryté soukromé
секретно секретное секретная секретные тайное скрыто скрытое скрытая скрытые приватно приватное
vertrouwelijk hemlig hemligt hemliga privata dold dolt dolda hemmelig hemmeligt skjult salainen
秘密 秘匿 機密 机密 非公開 非公开 极秘 極秘 隠し 隐藏 隱藏 私密 保密 裏設定 シークレット 비밀 비공개
"""
# Whatever stands beside them, these mean the game master.
GAME_MASTER = """
gm gms dm dms gamemaster gamemasters dungeonmaster game_master game_masters dungeon_master
dungeon_masters
mj maître_du_jeu maître_de_jeu maître_du_donjon meneur_de_jeu
spielleiter spielleiters spielleiterin spielleitung
director_de_juego directora_de_juego director_del_juego mestre_do_jogo mestre_de_jogo
mistrz_gry mistrza_gry pán_jeskyně
гм гма дм дма
spelleider spelledar spelledare spelledaren spelledarens spilleder pelinjohtaja pelinjohtajan
ゲームマスター ダンジョンマスター 地下城主
"""
# These do so only in a label such as "Keeper's notes", or as initials in capitals.
PERHAPS_GAME_MASTER = """
keeper keepers referee storyteller narrator judge warden master masters
meneur maître gardien conteur md meister meisters erzähler sl
director dj narrador guardián mestre narratore custode mg mistrza
мастер мастера мастеру мастерская мастерские мастерское ведущий ведущего ведущему
kp キーパー マスター 主持人 守秘人 守密人 마스터
"""
INITIALS = "SL MG"
# What turns the game master from a speaker into the only reader.
NOTES = """
only eyes note notes info infos information stuff corner section screen tips advice commentary
seulement uniquement réservé réservée coin_du informations remarques
nur notiz notizen informationen hinweis hinweise wissen ecke bereich anmerkungen
solo sólo solamente nota notas información rincón apuntes
apenas somente só anotações informações canto cantinho
appunti informazioni angolo
tylko notatki notatka uwagi informacje kącik poznámky poznámka pouze
только заметки заметка информация примечания уголок
alleen notities notitie aantekeningen informatie hoek
endast bara anteckningar anteckning hörna noter notater kun muistiinpanot
メモ ノート 情報 専用 向け 用 のみ 笔记 筆記 备注 備註 信息 資訊 专用 專用 仅限 僅限 可见 메모 노트
for pour für para per dla для voor för pro
"""
# Words that leave a label as private as it was.
BESIDE = """
s the a an and is are of from to my top very keep player players lore content details text
description background backstory history identity agenda motive motives motivation goal goals plan
plans plot truth truths knowledge clue clues facts
le la les l du de des d au aux et identité histoire
der die das dem den vom zum und identität
el los las del al y identidad historia o os as do da dos das ao e identidade
il lo i gli di della dei identità storia
het een van en och и
の 的 设定 設定 内容 事項
"""
OF = "of de des du d der van av dei di dos das los"
AND = "and or et und y e i и en och og ja"
# A label that opens with one of these may end in an adjective: "Les passages secrets".
FRENCH_ARTICLES = "le la les des"
WHOSE = "s his her their its"
NOT_FOR_PLAYERS = """
not_for_players not_for_the_players no_players players_keep_out players_stay_out
players_do_not_read players_don_t_read players_don_t_know players_do_not_know
don_t_tell_the_players do_not_tell_the_players don_t_show_players hide_from_players
hidden_from_players unknown_to_players unknown_to_the_players unknown_to_the_party
behind_the_screen
pas_pour_les_joueurs interdit_aux_joueurs derrière_l_écran nicht_für_spieler nicht_für_die_spieler
no_para_jugadores no_para_los_jugadores não_para_jogadores non_per_i_giocatori nie_dla_graczy
не_для_игроков niet_voor_spelers inte_för_spelare inte_för_spelarna
"""
OPEN = """
no_spoilers no_spoiler spoiler_free non_spoiler without_spoilers sans_spoiler sans_spoilers
ohne_spoiler sin_spoilers sem_spoilers no_secrets ネタバレなし 无剧透
"""
YES = "true yes y x 1 on ✓ ✔ oui vrai ja wahr sí sim verdadero vero tak ano да sant はい 是"
NO = """
false no n 0 off none null - non faux nein falsch não falso nie ne нет nee nej falskt いいえ 否
"""
