using System;
using System.Collections.Generic;
using System.IO;
using System.Linq;
using System.Threading.Tasks;

namespace Packhouse.Kit
{
    /// <summary>Runs the conformance kit on the C# phone, in our tests or on a studio's device. It never blocks its caller.</summary>
    /// <remarks>A result that differs from the kit's ends the task with an <see cref="InvalidOperationException"/> that shows both.</remarks>
    internal sealed class ConformanceKit
    {
        private readonly Lazy<KitFiles> _kit;
        private readonly string _scratchFolder;
        private readonly ITransport? _transport;

        /// <param name="files">The repository's <c>conformance</c> folder, or a copy of it.</param>
        /// <param name="scratchFolder">Where each case makes a store, which it then deletes.</param>
        /// <param name="transport">The transport to test. By default it is <see cref="HttpTransport"/>.</param>
        public ConformanceKit(IShippedStore files, string scratchFolder, ITransport? transport = null)
        {
            _kit = new Lazy<KitFiles>(() => new KitFiles(files));
            _scratchFolder = scratchFolder;
            _transport = transport;
        }

        /// <summary>Returns the name of each case.</summary>
        public Task<IReadOnlyList<string>> GetCasesAsync() =>
            Task.Run<IReadOnlyList<string>>(() => _kit.Value.ReadJson("cases.json").AsMap().Keys.ToList());

        /// <summary>Runs the steps of one case on an empty store, against a server on 127.0.0.1.</summary>
        public Task RunCaseAsync(string name) => Task.Run(() => TakeStepsAsync(name));

        /// <summary>Checks the vectors of buckets, pack-set hashes and rooms.</summary>
        public Task RunVectorsAsync() => Task.Run(() =>
        {
            CheckVectors("buckets.json", "bucket", FindBucket);
            CheckVectors("pack-sets.json", "hash", FindPackSetHash);
            CheckVectors("rooms.json", "terms", FindTerms);
        });

        private static JsonValue FindBucket(JsonValue vector) =>
            JsonValue.Of(Offer.Bucket(vector["salt"].AsText(), vector["device"].AsText()));

        private static JsonValue FindPackSetHash(JsonValue vector)
        {
            var items = vector["packs"].AsList().Select(pack => new KeyValuePair<string, string>("map/any", pack.AsText()));
            return JsonValue.Of(new RoomTable(items).Hash);
        }

        private static JsonValue FindTerms(JsonValue vector)
        {
            IEnumerable<RoomMember> members = vector["members"].AsList().Select(member => RoomMember.Parse(member.ToString()));
            var terms = RoomTerms.Agree(RoomTable.Parse(vector["table"].ToString()), members);
            return new JsonMembers { { "packs", terms.Table.Packs.Keys }, { "api", terms.Api }, { "formulas", terms.Formulas } }.ToJson();
        }

        private static void Compare(string place, JsonValue expected, JsonValue found)
        {
            if (WithSortedKeys(expected).ToString() != WithSortedKeys(found).ToString())
            {
                throw new InvalidOperationException($"{place}: expected {expected}, and found {found}");
            }
        }

        private static JsonValue WithSortedKeys(JsonValue value) => value.Kind switch
        {
            JsonKind.Map => JsonValue.Of(value.AsMap().OrderBy(pair => pair.Key, StringComparer.Ordinal), WithSortedKeys),
            JsonKind.List => JsonValue.Of(value.AsList().Select(WithSortedKeys).ToList()),
            _ => value,
        };

        private void CheckVectors(string file, string key, Func<JsonValue, JsonValue> find)
        {
            foreach (JsonValue vector in _kit.Value.ReadJson(file).AsList())
            {
                Compare($"{file}, {vector}", vector[key], find(vector));
            }
        }

        private async Task TakeStepsAsync(string name)
        {
            IReadOnlyList<JsonValue> steps = _kit.Value.ReadJson("cases.json")[name].AsList();
            DirectoryInfo store = Directory.CreateDirectory(Path.Combine(_scratchFolder, Hashes.RandomId()));
            try
            {
                for (int index = 0; index < steps.Count; index++)
                {
                    JsonMembers seen = await new KitStep(_kit.Value, steps[index]).TakeAsync(new FileStorage(store.FullName), _transport);
                    foreach ((string key, JsonValue expected) in steps[index]["expect"].AsMap())
                    {
                        Compare($"\"{name}\", step {index + 1}, `{key}`", expected, seen.GetValueOrDefault(key, JsonValue.Null));
                    }
                }
            }
            finally
            {
                store.Delete(recursive: true);
            }
        }
    }
}
