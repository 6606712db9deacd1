"""`companion pocket DIR`"""

from pathlib import Path

import click


@click.command()
@click.argument("folder", metavar="DIR", type=click.Path(path_type=Path))
def pocket(folder: Path) -> None:
    """Write a static site to DIR that runs the app inside one phone, offline."""
    # Imported here, so that the other commands start quickly.
    from companion.pocket.site import write_site
    from companion.pocket.tools import BuildProblem

    try:
        size = write_site(folder, click.echo)
    except BuildProblem as problem:
        raise click.ClickException(str(problem)) from None
    except OSError as error:
        raise click.ClickException(f"Cannot write {error.filename or folder}: {error.strerror}.") from None
    click.echo(f"Done. A first visit downloads {size / 1e6:.1f} MB. Publish {folder} on any HTTPS host.")
