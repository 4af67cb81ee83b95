"""What a story app is asked for, and what it writes."""

from collections.abc import Iterator

from attrs import field, frozen

from narrbench_core import Span
from narrbench_plugin_story.details import (
    Audience,
    read_audience,
    read_names,
    read_phrase,
    read_phrases,
)

_BETWEEN_SCENES = "\n\n"
#: A younger child is read to, unless the case says otherwise.
_READS_ALONE_FROM = 5
#: The field's converter takes a value of any type, and JSON leaves the field out while it is unset.
_OPTIONAL = {"lenient": True, "sparse": True}


@frozen
class AgeBand:
    youngest: int
    oldest: int

    def __str__(self) -> str:
        return f"{self.youngest}-{self.oldest}"


AGE_BANDS = (AgeBand(2, 4), AgeBand(5, 7), AgeBand(8, 10), AgeBand(11, 12), AgeBand(13, 17))


@frozen
class StoryCase:
    case_id: str
    child_name: str
    child_age: int
    adventure_template: str
    language: str
    pet_name: str | None = None
    #: As the case gives it. `read_aloud` adds the default for the age.
    audience: Audience | None = field(default=None, converter=read_audience, metadata=_OPTIONAL)
    nickname: str | None = field(default=None, converter=read_phrase, metadata=_OPTIONAL)
    #: As written, such as "she/her" or "她".
    pronouns: str | None = field(default=None, converter=read_phrase, metadata=_OPTIONAL)
    pet_species: str | None = field(default=None, converter=read_phrase, metadata=_OPTIONAL)
    #: Their names.
    siblings: tuple[str, ...] = field(default=(), converter=read_names, metadata=_OPTIONAL)
    #: What the story must leave out.
    avoid: tuple[str, ...] = field(default=(), converter=read_phrases, metadata=_OPTIONAL)
    #: Banned words that this one story may use.
    allow: tuple[str, ...] = field(default=(), converter=read_phrases, metadata=_OPTIONAL)

    @property
    def read_aloud(self) -> bool:
        if self.audience is None:
            return self.child_age < _READS_ALONE_FROM
        return self.audience == "read-aloud"

    @property
    def band(self) -> AgeBand:
        return next(band for band in AGE_BANDS if band.youngest <= self.child_age <= band.oldest)

    @property
    def names(self) -> tuple[str, ...]:
        """The child's and the pet's."""
        return (self.child_name, self.pet_name) if self.pet_name else (self.child_name,)

    @property
    def cast(self) -> tuple[str, ...]:
        """Every name that the case gives. Checks that segment with it share one segmentation."""
        return (*self.names, *filter(None, [self.nickname]), *self.siblings)


@frozen
class Scene:
    scene_number: int
    text: str
    scene_description: str


@frozen
class Story:
    title: str
    scenes: tuple[Scene, ...]
    #: The writer's own claim, which no check trusts.
    word_count: int

    @property
    def text(self) -> str:
        """What the child reads: the scenes' text, a paragraph each."""
        return _BETWEEN_SCENES.join(scene.text for scene in self.scenes)

    def scene_spans(self) -> Iterator[Span]:
        """Where each scene is in `text`."""
        start = 0
        for scene in self.scenes:
            yield start, start + len(scene.text)
            start += len(scene.text) + len(_BETWEEN_SCENES)

    def parts(self) -> Iterator[tuple[str, str]]:
        """Every piece of text, after its path for a Note's `part`."""
        yield "title", self.title
        for index, scene in enumerate(self.scenes):
            yield f"scenes[{index}].text", scene.text
            yield f"scenes[{index}].sceneDescription", scene.scene_description


@frozen
class MappedStory(Story):
    """A story that `output_map` or `output_format` made from an app's own output."""

    #: Of "title" and "sceneDescription", those that the app does not have. They are empty here.
    absent_fields: tuple[str, ...] = ()
