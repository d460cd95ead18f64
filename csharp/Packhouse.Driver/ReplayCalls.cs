using System;
using System.Collections.Generic;
using System.Globalization;
using System.Linq;
using Packhouse.Cli;
using Packhouse.Play;

namespace Packhouse.Driver
{
    /// <summary>Plays packs, so that their states can be compared with Python's. <c>tests/csharp/replays.py</c> makes these calls.</summary>
    internal sealed class ReplayCalls
    {
        private EngineProfile? _profile;

        public JsonValue UseProfile(JsonValue request)
        {
            _profile = EngineProfile.Parse(Convert.FromBase64String(request["profile"].AsText()));
            return JsonValue.Null;
        }

        /// <summary>Returns each tick's hashes, as a trace writes them.</summary>
        public JsonValue Hashes(JsonValue request)
        {
            var replay = new Replay(request["run"]);
            Recording recording = replay.Start(Load(request));
            var hashes = new List<string> { HashesOfTick(recording) };
            while (recording.Tick < replay.LastTick)
            {
                recording.Step();
                hashes.Add(HashesOfTick(recording));
            }

            return JsonValue.Of(hashes);
        }

        /// <summary>Returns the words of one tick's state and look. They are text, since JSON here holds only 53 bits.</summary>
        public JsonValue WordsAt(JsonValue request)
        {
            Recording recording = new Replay(request["run"]).Start(Load(request));
            recording.HashTo(request["tick"].AsInteger());
            var words = new StateWriter();
            recording.WriteState(words);
            recording.WriteLook(words);
            return JsonValue.Of(Enumerable.Range(0, words.Count).Select(index => words[index].ToString(CultureInfo.InvariantCulture)));
        }

        public JsonValue ReadArt(JsonValue request) => ArtReading.Read((MapRecording)new Replay(request["run"]).Start(Load(request)), request);

        public JsonValue TimeTicks(JsonValue request) => TickTiming.Measure(Load(request), new Replay(request["run"]));

        private static string HashesOfTick(Recording recording)
        {
            var state = new StateWriter();
            var look = new StateWriter();
            recording.WriteState(state);
            recording.WriteLook(look);
            return look.Count == 0 ? $"{state.Hash:x8}" : $"{state.Hash:x8} {look.Hash:x8}";
        }

        private Content Load(JsonValue request)
        {
            byte[] Read(string hash) => Convert.FromBase64String(request["files"][hash].AsText());
            Pack pack = PackFiles.Open(request["pack"].AsText(), "android", Read, Read);
            return Content.Load(pack, _profile ?? throw new InvalidOperationException("Call useProfile first."));
        }
    }
}
