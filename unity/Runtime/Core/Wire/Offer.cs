using System;
using System.Collections.Generic;
using System.Linq;

namespace Packhouse
{
    /// <summary>One revision of an item that phones may fetch.</summary>
    internal sealed class Offer
    {
        private const int Buckets = 10_000;

        // The last second of the year 9999.
        private const long LastTime = 253_402_300_799;

        private readonly long _share = Buckets;
        private readonly string _salt = "";

        public Offer(string item, Fields fields)
        {
            List<ListedPack> packs = fields.Children("pins", pin => new ListedPack(pin.Text("item", TextRule.Item), pin));
            packs.Insert(0, new ListedPack(item, fields));
            Packs = packs;
            Envelope = fields.Text("envelope", TextRule.Hash);
            Revision = fields.Integer("revision", min: 1);
            Fields needs = fields.Child("needs");
            Api = needs.Integer("api");

            // A 1.0 phone reads none of these fields, so no value of them may make the list malformed.
            int knownNeeds = 1;
            if (needs.Json.Find("audience") is JsonValue audience)
            {
                Audience = Audience.Read(audience);
                knownNeeds += Audience is null ? 0 : 1;
            }

            if (needs.Json.Find("preload") is JsonValue start)
            {
                IsPreload = true;
                knownNeeds += ReadTime(start) is null ? 0 : 1;
            }

            HasUnknownNeed = needs.Json.AsMap().Count > knownNeeds;
            Until = ReadTime(fields.Json.Find("until"));
            IsOnHold = fields.Json.Find("onHold") is { Kind: JsonKind.Flag } onHold && onHold.AsFlag();
            if (fields.Has("share"))
            {
                _share = fields.Integer("share", max: Buckets);
                _salt = fields.Text("salt", TextRule.Salt);
            }
        }

        /// <summary>The offered pack, followed by its pins.</summary>
        public IReadOnlyList<ListedPack> Packs { get; }

        public IEnumerable<ListedPack> Pins => Packs.Skip(1);

        /// <summary>The hashes of the offered pack and of its pins.</summary>
        public IEnumerable<string> Closure => Packs.Select(pack => pack.Hash);

        public string Item => Packs[0].Item;

        /// <summary>The hash of the offered pack.</summary>
        public string Pack => Packs[0].Hash;

        /// <summary>The hash of the envelope.</summary>
        public string Envelope { get; }

        public long Revision { get; }

        public long Api { get; }

        public bool HasUnknownNeed { get; }

        /// <summary>Who the offer is for, or null if it names no audience that this client can read.</summary>
        public Audience? Audience { get; }

        /// <summary>When the release is planned to end. It is for display: only a new head ends an offer.</summary>
        public DateTimeOffset? Until { get; }

        /// <summary>Whether the offer has an end or an audience, and so lies over the item's ordinary offers.</summary>
        public bool IsLimited => Until is not null || Audience is not null;

        /// <summary>Whether the offer is listed ahead of its start, to be fetched and not played.</summary>
        public bool IsPreload { get; }

        /// <summary>Whether the rollout is held. Only a phone that already has the pack may then use this offer.</summary>
        public bool IsOnHold { get; }

        /// <summary>Returns a device's bucket in the rollout that has this salt, from 0 to 9,999.</summary>
        public static int Bucket(string salt, string deviceId)
        {
            string first8Bytes = Hashes.Of($"{salt}:{deviceId}").Substring(0, 16);
            return (int)(Convert.ToUInt64(first8Bytes, 16) % Buckets);
        }

        /// <summary>Returns whether the rollout includes the device. An offer with no rollout includes every device.</summary>
        public bool Includes(string? deviceId)
        {
            if (_share == Buckets)
            {
                return true;
            }

            return deviceId is not null && Bucket(_salt, deviceId) < _share;
        }

        private static DateTimeOffset? ReadTime(JsonValue? json)
        {
            if (json?.Kind != JsonKind.WholeNumber || json.AsInteger() is < 0 or > LastTime)
            {
                return null;
            }

            return DateTimeOffset.FromUnixTimeSeconds(json.AsInteger());
        }
    }
}
