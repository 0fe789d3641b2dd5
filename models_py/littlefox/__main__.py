from littlefox.cli import main

main()
