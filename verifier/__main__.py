from verifier.cli import program

program()
