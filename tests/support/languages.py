"""Builds the blocks that hold translations and fonts."""


def strings(translations_by_text, type="strings", id="words"):
    """Each text's translations are a dict by language, or a list of pairs."""
    entries = []
    for number, (text, translations) in enumerate(translations_by_text.items()):
        pairs = translations.items() if isinstance(translations, dict) else translations
        written = [{"language": language, "text": translated} for language, translated in pairs]
        entries.append({"name": f"text-{number}", "text": text, "translations": written})
    return {"id": id, "type": type, "p": {"entries": entries}}


def fonts(*pairs):
    entries = [{"language": language, "font": font} for language, font in pairs]
    return {"id": "fonts", "type": "fonts", "p": {"entries": entries}}


def weapons(*names):
    rows = [
        {"id": f"w{number}", "name": name, "damage": 1, "range": "1m", "cooldown": "1s"}
        for number, name in enumerate(names)
    ]
    return {"id": "weapons", "type": "data.weapons", "p": {"rows": rows}}
