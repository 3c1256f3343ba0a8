from lipread.cli.main import main

main(prog_name="lipread")
