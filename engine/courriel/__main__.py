from courriel.cli import main

main(prog_name="courriel")
