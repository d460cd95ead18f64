from studio_cli.main import main

main()
