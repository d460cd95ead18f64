using System;
using System.Collections.Generic;
using System.Linq;

namespace Packhouse
{
    /// <summary>What all members of a room can play. It is immutable.</summary>
    public sealed class RoomTerms
    {
        private RoomTerms(RoomTable table, long api, bool formulas)
        {
            Table = table;
            Api = api;
            Formulas = formulas;
        }

        /// <summary>The packs that every member holds. It is empty if their sim versions differ.</summary>
        public RoomTable Table { get; }

        /// <summary>The lowest api, whose built-in content the room plays.</summary>
        public long Api { get; }

        /// <summary>Whether every member has formulas on.</summary>
        public bool Formulas { get; }

        /// <summary>Works out the terms. Nobody is refused: at worst, only built-in content is left.</summary>
        /// <exception cref="ArgumentException">There are no members.</exception>
        public static RoomTerms Agree(RoomTable table, IEnumerable<RoomMember> members)
        {
            var all = members.ToList();
            if (all.Count == 0)
            {
                throw new ArgumentException("A room has at least one member: include this phone's own.", nameof(members));
            }

            bool haveOneSimVersion = all.All(member => member.SimVersion == all[0].SimVersion);
            var shared = table.Packs.Where(pair => haveOneSimVersion && all.All(member => member.Packs.Contains(pair.Key))).ToList();
            return new RoomTerms(RoomTable.OfPacks(shared), all.Min(member => member.Api), all.All(member => member.Formulas));
        }
    }
}
