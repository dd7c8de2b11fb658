from courriel.cli import run

run(name="courriel")
