"""How often a comparison finds a difference that is not there, and how often its intervals cover.

Run it with: python -m benchmarks.experiments
"""

from itertools import product

import click

from tests.experiments.simulation import error_rates


@click.command()
@click.option("--runs", default=1_000, show_default=True, help="Simulated experiments a line.")
def main(runs: int) -> None:
    click.echo("groups  samples  replicates  false positives  ratios cover  means cover")
    met = True
    for seed, design in enumerate(product((2, 3), (3, 5, 10, 30), (False, True))):
        false_positives, *coverages = error_rates(*design, runs, seed)
        met &= 0.03 <= false_positives <= 0.07 and all(0.93 <= c <= 0.97 for c in coverages)
        groups, samples, replicates = design
        click.echo(
            f"{groups:6}  {samples:7}  {'yes' if replicates else 'no':>10}  "
            f"{false_positives:15.1%}  {coverages[0]:12.1%}  {coverages[1]:11.1%}"
        )
    if not met:
        raise SystemExit(1)


if __name__ == "__main__":
    main()
