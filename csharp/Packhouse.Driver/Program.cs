using System;
using System.Threading.Tasks;

namespace Packhouse.Driver
{
    /// <summary>Lets Python's tests, drills and benchmarks call the C# core. <c>tests/csharp/driver.py</c> is the other end.</summary>
    /// <remarks>
    /// Each line of input is a JSON object whose <c>call</c> says what to do. Each line of output has that call's
    /// <c>result</c>, or the <c>error</c> that it threw with its <c>message</c>.
    /// </remarks>
    internal static class Program
    {
        private static readonly PhoneCalls Phones = new();
        private static readonly ReplayCalls Replays = new();

        private static void Main()
        {
            string? line;
            while ((line = Console.ReadLine()) is not null)
            {
                Console.WriteLine(Answer(JsonValue.Parse(line)).ToJson());
            }
        }

        private static JsonMembers Answer(JsonValue request)
        {
            try
            {
                return new JsonMembers { { "result", CallAsync(request).GetAwaiter().GetResult() } };
            }
            catch (Exception error)
            {
                return new JsonMembers { { "error", error.GetType().Name }, { "message", error.ToString() } };
            }
        }

        private static async Task<JsonValue> CallAsync(JsonValue request) => request["call"].AsText() switch
        {
            "verify" => SignatureCalls.Verify(request),
            "parse" => ReaderCalls.Parse(request),
            "read" => ReaderCalls.Read(request),
            "patch" => ReaderCalls.BuildFromPatch(request),
            "countHashing" => CountingSha256.Install(),
            "hashedBytes" => JsonValue.Of(CountingSha256.TotalBytes),
            "timeHashing" => CountingSha256.Time(request["bytes"].AsInteger()),
            "useProfile" => Replays.UseProfile(request),
            "replay" => Replays.Hashes(request),
            "readArt" => Replays.ReadArt(request),
            "timeTicks" => Replays.TimeTicks(request),
            "wordsAt" => Replays.WordsAt(request),
            _ => await Phones.CallAsync(request),
        };
    }
}
