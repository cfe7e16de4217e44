"""Checking that a cluster's workers have the same plugins as the caller."""

from collections.abc import Mapping

import attrs

from quillprint.discovery import REGISTERED, catalogue, versions_of


@attrs.frozen
class Plugins:
    """Plugins by name, with their versions."""

    versions: Mapping[str, str] = attrs.Factory(dict)
    # A text's language is chosen among all that are installed, so one more changes answers too.
    languages: frozenset[str] = frozenset()

    @classmethod
    def installed(cls) -> "Plugins":
        entries = [entry for entry in catalogue().entries if entry.plugin != REGISTERED]
        languages = frozenset(entry.plugin for entry in entries if entry.kind == "tokenizer")
        return cls({entry.plugin: entry.version for entry in entries}, languages)

    @classmethod
    def needed_for(cls, shared: object) -> "Plugins":
        here = cls.installed()
        languages = {plugin: here.versions[plugin] for plugin in sorted(here.languages)}
        # Registered components travel with the work.
        used = {
            name: version for name, version in versions_of(shared).items() if name != REGISTERED
        }
        return cls(languages | used, here.languages)

    def faults_of(self, worker: str, has: "Plugins") -> list[str]:
        lacking = [
            f'the worker {worker} needs the plugin "{plugin}" {version}, and has '
            f"{has.versions.get(plugin, 'none')}. Install it there, and start the worker again."
            for plugin, version in self.versions.items()
            if has.versions.get(plugin) != version
        ]
        return lacking + [
            f'the worker {worker} has the language plugin "{plugin}", which this machine lacks. '
            "Install it here too, or remove it there."
            for plugin in sorted(has.languages - self.languages)
        ]
