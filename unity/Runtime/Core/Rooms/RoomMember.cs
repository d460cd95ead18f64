using System;
using System.Collections.Generic;
using System.Text;

namespace Packhouse
{
    /// <summary>What one phone tells the room. It is immutable.</summary>
    public sealed class RoomMember
    {
        internal RoomMember(long api, long simVersion, bool formulas, IEnumerable<string> packs)
        {
            Api = api;
            SimVersion = simVersion;
            Formulas = formulas;
            Packs = new SortedSet<string>(packs, StringComparer.Ordinal);
        }

        /// <summary>The app's engine API.</summary>
        public long Api { get; }

        /// <summary>The <c>simVersion</c> of the app's engine profile.</summary>
        public long SimVersion { get; }

        /// <summary>Whether the phone has formulas on.</summary>
        public bool Formulas { get; }

        /// <summary>The hashes of the table's packs that the phone holds and may play.</summary>
        public IReadOnlyCollection<string> Packs { get; }

        /// <summary>Reads a message that another phone sent.</summary>
        /// <exception cref="InvalidContentException">It is malformed.</exception>
        public static RoomMember Parse(string json)
        {
            var fields = Fields.Parse(Encoding.UTF8.GetBytes(json), "the member");
            return new RoomMember(
                fields.Integer("api"), fields.Integer("simVersion"), fields.Flag("formulas"), fields.Texts("packs", TextRule.Hash));
        }

        /// <summary>Returns the message to send to the room's other phones.</summary>
        public string ToJson() => new JsonMembers
        {
            { "api", Api },
            { "simVersion", SimVersion },
            { "formulas", Formulas },
            { "packs", Packs },
        }.ToJson().ToString();
    }
}
