from auto_lorebook.cli.main import main

main()
