using System;
using System.Collections.Generic;
using System.Linq;
using System.Threading.Tasks;

namespace Packhouse.Driver
{
    /// <summary>Calls the phone's public API. Each phone, load and seat that is open has a number, by which a request names it.</summary>
    internal sealed class PhoneCalls
    {
        private readonly Dictionary<long, IDisposable> _open = new();
        private long _lastNumber;

        public async Task<JsonValue> CallAsync(JsonValue request)
        {
            string call = request["call"].AsText();
            if (call == "open")
            {
                return Keep(await OpenAsync(request));
            }

            long number = request["on"].AsInteger();
            IDisposable target = _open[number];
            if (call == "close")
            {
                _open.Remove(number);
                target.Dispose();
                return await NullAfterAsync((target as Phone)?.CloseAsync() ?? Task.CompletedTask);
            }

            return (target, call) switch
            {
                (Phone phone, "splash") => Describe(await phone.SplashAsync(ItemsOf(request))),
                (Phone phone, "fetch") => Describe(await phone.FetchAsync(ItemsOf(request))),
                (Phone phone, "wait") => await NullAfterAsync(phone.WaitAsync()),
                (Phone phone, "items") => JsonValue.Of(await phone.GetItemsAsync(), pack => JsonValue.Of(pack)),
                (Phone phone, "skipped") => JsonValue.Of(await phone.GetSkippedAsync(ItemsOf(request)), reason => JsonValue.Of(reason.ToString())),
                (Phone phone, "splashSize") => JsonValue.Of(await phone.GetSplashSizeAsync(ItemsOf(request))),
                (Phone phone, "clearUnused") => JsonValue.Of(await phone.ClearUnusedAsync()),
                (Phone phone, "load") => Keep(await phone.LoadAsync(request["item"].AsText())),
                (Phone phone, "join") => Keep(await phone.JoinAsync(RoomTable.Parse(request["table"].ToString()), (int)request["simVersion"].AsInteger())),
                (RoomSeat seat, "member") => JsonValue.Parse((await seat.GetMemberAsync()).ToJson()),
                (PackHandle handle, "pack") => Describe(handle.Pack),
                (PackHandle handle, "confirm") => await NullAfterAsync(handle.ConfirmAsync()),
                (PackHandle handle, "fail") => await NullAfterAsync(handle.FailAsync()),
                _ => throw new ArgumentException($"A {target.GetType().Name} has no call `{call}`."),
            };
        }

        private static Task<Phone> OpenAsync(JsonValue request)
        {
            var options = new PhoneOptions { Owned = ItemsOf(request), Limits = ReadLimits(request["limits"]) };
            var now = DateTimeOffset.FromUnixTimeSeconds(request["now"].AsInteger());
            options.Clock = () => now;
            JsonValue device = request["device"];
            var info = new DeviceInfo(device["id"].AsText(), device["platform"].AsText(), (int)device["api"].AsInteger());
            return Phone.OpenAsync(request["config"].AsText(), new FileStorage(request["store"].AsText()), info, options);
        }

        private static Limits ReadLimits(JsonValue limits) => new()
        {
            Splash = ReadMilliseconds(limits["splash"]),
            Stall = ReadMilliseconds(limits["stall"]),
            RetryWaits = limits["retryWaits"].AsList().Select(ReadMilliseconds).ToList(),
            StoreBytes = limits["storeBytes"].AsInteger(),
            Connections = (int)limits["connections"].AsInteger(),
        };

        private static TimeSpan ReadMilliseconds(JsonValue number) => TimeSpan.FromMilliseconds(number.AsInteger());

        private static IEnumerable<string> ItemsOf(JsonValue request) => request["items"].AsList().Select(item => item.AsText());

        private static JsonValue Describe(CheckResult result) => new JsonMembers
        {
            { "status", result.Status.ToString() },
            { "items", JsonValue.Of(result.Items, pack => JsonValue.Of(pack)) },
            { "formulas", result.Formulas },
            { "problems", result.Problems },
        }.ToJson();

        private static JsonValue Describe(Pack pack) => new JsonMembers
        {
            { "item", pack.Item },
            { "hash", pack.Hash },
            { "document", pack.Document },
            { "assets", JsonValue.Of(pack.Assets, asset => JsonValue.Of(asset.Location)) },
            { "deps", JsonValue.Of(pack.Dependencies, Describe) },
        }.ToJson();

        private static async Task<JsonValue> NullAfterAsync(Task task)
        {
            await task;
            return JsonValue.Null;
        }

        private JsonValue Keep(IDisposable opened)
        {
            _lastNumber++;
            _open.Add(_lastNumber, opened);
            return JsonValue.Of(_lastNumber);
        }
    }
}
