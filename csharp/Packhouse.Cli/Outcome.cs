namespace Packhouse.Cli
{
    /// <summary>What a command found: as JSON, and as text for people, which has the warnings too.</summary>
    internal sealed record Outcome(JsonMembers Data, string Text, Finding[] Warnings);
}
