"""`narrbench plugins`."""

from argparse import ArgumentParser, Namespace
from itertools import groupby

from rich.text import Text

from narrbench_core.errors import EXIT_NO_ANSWER, EXIT_OK
from narrbench_core.loading.registry import INSTALL_HINT, installed_plugins
from narrbench_core.terminal.console import console, one_line, print_indented


class Plugins:
    """List the installed plugins with their distributions and options. Exits 3 if one is broken."""

    def add_arguments(self, parser: ArgumentParser) -> None:
        """It takes none."""

    def run(self, arguments: Namespace) -> int:
        out, plugins = console(), installed_plugins()
        if not plugins:
            out.print(f"No plugins are installed. {INSTALL_HINT}")
        for kind, group in groupby(plugins, lambda plugin: plugin.kind):
            out.print(Text(kind, "bold"))
            for plugin in group:
                name, source = one_line(plugin.name), one_line(plugin.distribution)
                out.print(Text.assemble("  ", (name, "cyan"), "  ", (source, "dim")))
                options = f"options: {', '.join(plugin.options)}" if plugin.options else ""
                failure = f"FAILED: {plugin.failure}" if plugin.failure else ""
                for line, style in ((plugin.summary, ""), (options, ""), (failure, "red")):
                    if line:
                        print_indented(out, Text(one_line(line, 900), style), 6)
        return EXIT_NO_ANSWER if any(plugin.failure for plugin in plugins) else EXIT_OK
