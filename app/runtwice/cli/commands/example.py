import click

from runtwice.features.options import json_option
from runtwice.formats.input.fields import bad, quoted, suggestion
from runtwice.output.terminal import print_json
from runtwice.paths import bundled

_KINDS = {"hand": "two-pots", "rules": "riverside-rules", "rule": "riverside-rules", "table": "table"}


@click.command()
@click.argument("name", default="hand")
@click.option("--list", "lists", is_flag=True, help="List the examples instead.")
@json_option
def example_command(name: str, lists: bool, as_json: bool) -> None:
    """Print a commented hand, rule or table file, to start your own from.

    NAME is hand, rules, table, or one of those that --list shows.
    """
    files = {file.stem: file.read_text(encoding="utf-8") for file in sorted(bundled("examples").glob("*.toml"))}
    if lists:
        about = {each: text.partition("\n")[0].removeprefix("# ") for each, text in files.items()}
        if as_json:
            print_json({"examples": about})
        else:
            click.echo("\n".join(f"{each}\n    {words}" for each, words in about.items()))
        return
    name = name.lower().removesuffix(".toml")
    if (name := _KINDS.get(name, name)) not in files:
        raise bad(f"There is no example {quoted(name)}. {suggestion(name, ['hand', 'rules', *files])}", "not-found")
    if as_json:
        print_json({"name": name, "text": files[name]})
    else:
        click.echo(files[name], nl=False)
