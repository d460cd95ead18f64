using System;

namespace Packhouse.Cli
{
    /// <summary>An error or a warning, with the keys that <c>studio</c> gives one.</summary>
    internal sealed record Finding(string Rule, string Found, string Hint, string? File = null)
    {
        public JsonValue ToJson() => new JsonMembers
        {
            { "file", File },
            { "line", JsonValue.Null },
            { "column", JsonValue.Null },
            { "path", JsonValue.Null },
            { "rule", Rule },
            { "found", Found },
            { "allowed", JsonValue.Null },
            { "hint", Hint },
        }.ToJson();

        public string ToText() => $"{Rule}: {Found}\n  {Hint}";
    }

    /// <summary>The command cannot run with what it was given.</summary>
    internal sealed class RefusalException : Exception
    {
        public RefusalException(params Finding[] findings)
            : base(findings[0].Found)
        {
            Findings = findings;
        }

        public Finding[] Findings { get; }
    }
}
