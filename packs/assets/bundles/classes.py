"""The names of Unity's classes, by the number that a bundle stores."""

MONO_BEHAVIOUR = 114

_NAME_BY_ID = {
    1: "GameObject",
    4: "Transform",
    20: "Camera",
    21: "Material",
    23: "MeshRenderer",
    28: "Texture2D",
    33: "MeshFilter",
    43: "Mesh",
    48: "Shader",
    49: "TextAsset",
    72: "ComputeShader",
    74: "AnimationClip",
    81: "AudioListener",
    82: "AudioSource",
    83: "AudioClip",
    89: "Cubemap",
    91: "AnimatorController",
    102: "TextMesh",
    104: "RenderSettings",
    108: "Light",
    MONO_BEHAVIOUR: "MonoBehaviour",
    115: "MonoScript",
    128: "Font",
    142: "AssetBundle",
    150: "PreloadData",
    157: "LightmapSettings",
    196: "NavMeshSettings",
    200: "ShaderVariantCollection",
    212: "SpriteRenderer",
    213: "Sprite",
    222: "CanvasRenderer",
    224: "RectTransform",
    290: "AssetBundleManifest",
    329: "VideoClip",
    1001: "PrefabInstance",
    687078895: "SpriteAtlas",
}


def class_name(class_id: int) -> str:
    """Return the name of a class, or "class N" for a rare one."""
    return _NAME_BY_ID.get(class_id, f"class {class_id}")
