"""The report's own wording, in one language."""

from collections.abc import Mapping

from attrs import frozen

from narrbench_core import Context, InputError, language_code, merge_settings
from narrbench_plugin_judging import FALLBACK

_FILE = "phrases.toml"


@frozen
class Phrases:
    locale: str
    _templates: Mapping[str, str]

    @classmethod
    def load(cls, locale: str, context: Context) -> "Phrases":
        """A user's file need hold only the phrases that it changes."""
        locale = language_code(locale)
        if not cls.exist(locale, context):
            raise InputError(
                f"--locale: there is no wording for {locale!r}. Choose en or zh, or add "
                f"why/{locale}/{_FILE} to the folder that `[run] data` names."
            )
        files = [*context.data_files(__name__, FALLBACK, _FILE)]
        files += context.data_files(__name__, locale, _FILE)
        return cls(locale, merge_settings(dict[str, str], files))

    @staticmethod
    def exist(locale: str, context: Context) -> bool:
        return bool(context.data_files(__name__, locale, _FILE))

    def __call__(self, key: str, /, **values: object) -> str:
        try:
            return self._templates[key].format_map(values)
        except (KeyError, ValueError, IndexError, AttributeError) as error:
            raise InputError(
                f"why/{self.locale}/{_FILE}: `{key}` cannot be filled ({error}). Give it as text, "
                f"with no places but these: {', '.join(values) or 'none'}."
            ) from None
