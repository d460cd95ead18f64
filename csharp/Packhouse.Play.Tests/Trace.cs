using System;
using System.Collections.Generic;
using System.IO;
using System.Linq;
using System.Text;
using Packhouse.Cli;

namespace Packhouse.Play.Tests
{
    /// <summary>One file of <c>conformance/runtime/traces</c>: a pack, a script, and what Python gave on every tick.</summary>
    internal sealed class Trace
    {
        public static readonly EngineProfile Profile = PackFiles.ReadProfile(null);

        private const string Folder = "conformance/runtime/traces";

        private readonly Dictionary<string, byte[]> _assets = new();

        public Trace(string name)
        {
            Json = JsonValue.Parse(File.ReadAllBytes($"{Folder}/{name}.json"));
            foreach (JsonValue asset in Json["assets"].AsList())
            {
                byte[] bytes = Convert.FromBase64String(asset.AsText());
                _assets[Hashes.Of(bytes)] = bytes;
            }
        }

        public static IEnumerable<string> All =>
            Directory.GetFiles(Folder).Select(Path.GetFileNameWithoutExtension).OrderBy(name => name, StringComparer.Ordinal);

        public static IEnumerable<string> Maps => All.Where(name => name.StartsWith("map-", StringComparison.Ordinal));

        public JsonValue Json { get; }

        public long LastTick => Json["run"]["ticks"].AsInteger();

        public PlayOptions Options => new Replay(Json["run"]).Options;

        /// <summary>Returns the hash that Python's state had on a tick.</summary>
        public uint StateHashAt(long tick) => Convert.ToUInt32(Json["hashes"].AsList()[(int)tick].AsText().Split(' ')[0], 16);

        /// <summary>Opens the trace's pack, or another in its place that has the same pins and assets.</summary>
        public Pack Open(JsonValue? pack = null)
        {
            byte[] bytes = Encoding.UTF8.GetBytes((pack ?? Json["pack"]).ToString());
            string hash = Hashes.Of(bytes);
            return PackFiles.Open(hash, "android", wanted => wanted == hash ? bytes : FindPin(wanted), asset => _assets[asset]);
        }

        public Content Load() => Content.Load(Open(), Profile);

        public Recording Record() => new Replay(Json["run"]).Start(Load());

        public MapRecording RecordMap() => (MapRecording)Record();

        /// <summary>Finds a pin by the item that names it, since its file's bytes are in a canonical form that only Python writes.</summary>
        private byte[] FindPin(string hash)
        {
            IReadOnlyList<JsonValue> pins = Json["pins"].AsList();
            string item = pins.Append(Json["pack"]).SelectMany(pack => pack["deps"].AsMap()).First(pin => pin.Value.AsText() == hash).Key;
            return Encoding.UTF8.GetBytes(pins.First(pin => pin["item"].AsText() == item).ToString());
        }
    }
}
