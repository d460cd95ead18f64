using System;
using System.Collections.Generic;
using FakeUnity;

namespace UnityEditor
{
    public sealed class InitializeOnLoadMethodAttribute : Attribute
    {
    }

    public sealed class MenuItem : Attribute
    {
        public readonly string menuItem;
        public readonly bool validate;

        public MenuItem(string itemName, bool isValidateFunction = false)
        {
            menuItem = itemName;
            validate = isValidateFunction;
        }
    }

    public static class Menu
    {
        public static void SetChecked(string menuPath, bool isChecked)
        {
        }
    }

    public static class Selection
    {
        public static string[] assetGUIDs => Person.Selected;
    }

    public static class EditorUtility
    {
        public static string OpenFolderPanel(string title, string folder, string defaultName) => Person.ChosenFolder;

        public static bool DisplayDialog(string title, string message, string ok)
        {
            Player.Main.Log.Add($"{title}: {message}");
            return true;
        }
    }

    public static class EditorPrefs
    {
        private static readonly Dictionary<string, string> Values = new();

        public static bool HasKey(string key) => Values.ContainsKey(key);

        public static string GetString(string key) => Values.GetValueOrDefault(key, "");

        public static void SetString(string key, string value) => Values[key] = value;

        public static void DeleteKey(string key) => Values.Remove(key);
    }
}

namespace FakeUnity
{
    /// <summary>What the person at the fake editor has chosen.</summary>
    public static class Person
    {
        public static string[] Selected { get; set; }

        public static string ChosenFolder { get; set; }
    }
}
