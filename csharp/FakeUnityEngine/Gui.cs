using FakeUnity;

namespace UnityEngine
{
    public static class Screen
    {
        public static int width => 1920;

        public static int height => 1080;
    }

    public sealed class GUIStyle
    {
        public int fontSize { get; set; }
    }

    public sealed class GUISkin
    {
        public GUIStyle label { get; } = new();

        public GUIStyle button { get; } = new();
    }

    public static class GUI
    {
        public static GUISkin skin { get; } = new();

        public static void Label(Rect position, string text) => Player.Main.Drawn.Add(text);

        public static void Box(Rect position, string text)
        {
        }

        public static bool Button(Rect position, string text)
        {
            Label(position, text);
            return text == Player.Main.PressedButton;
        }
    }
}

namespace UnityEngine.Events
{
    public delegate void UnityAction();

    public class UnityEvent
    {
        private UnityAction _listeners;

        public void AddListener(UnityAction call) => _listeners += call;

        public void Invoke() => _listeners?.Invoke();
    }
}
