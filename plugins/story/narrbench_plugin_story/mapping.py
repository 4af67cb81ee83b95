"""Completing a story that `output_map` selected, or that came as text."""

from narrbench_core import Context, Json, JsonObject, Skip
from narrbench_plugin_story.text_story import TextStory, cut_text, load_labels


def complete_story(value: Json, language: str, context: Context) -> Json:
    """Number the scenes, count the words, and note the fields that the app does not have.

    A key that the map names is one that the app has, so null under it stays a fault.
    """
    story = {"scenes": value} if isinstance(value, str | list) else value
    if not isinstance(story, dict):
        return value
    if isinstance(text := story.get("scenes"), str):
        labels = load_labels(language, context)
        story = story | _from_text(cut_text(text, labels, story.get("title")))
    if not isinstance(scenes := story.get("scenes"), list):
        return {"title": "", "wordCount": 0} | story
    scenes = [{"text": scene} if isinstance(scene, str) else scene for scene in scenes]
    described = any(isinstance(scene, dict) and "sceneDescription" in scene for scene in scenes)
    absent = ["title"] * ("title" not in story) + ["sceneDescription"] * (not described)
    blank = {} if described else {"sceneDescription": ""}
    scenes = [
        {"sceneNumber": number} | scene | blank if isinstance(scene, dict) else scene
        for number, scene in enumerate(scenes, 1)
    ]
    completed = {"title": ""} | story | {"scenes": scenes}
    completed["wordCount"] = _count(scenes, language, context)
    return completed | {"absentFields": absent} if absent else completed


def _from_text(text: TextStory) -> JsonObject:
    illustrated = bool(text.scenes) and all(scene.pictures for scene in text.scenes)
    scenes = [
        {"text": scene.text, "sceneDescription": scene.pictures}
        if illustrated
        # Without a picture in every scene, the checks find their captions in the text.
        else {"text": "\n\n".join(filter(None, (scene.pictures, scene.text)))}
        for scene in text.scenes
    ]
    return {"scenes": scenes} | ({"title": text.title} if text.title else {})


def _count(scenes: list[Json], language: str, context: Context) -> int:
    texts = (scene.get("text") for scene in scenes if isinstance(scene, dict))
    whole = "\n\n".join(text for text in texts if isinstance(text, str))
    try:
        segmented = context.segment(whole, language)
    except Skip:
        return len(whole.split())
    return segmented.language.length(segmented)
