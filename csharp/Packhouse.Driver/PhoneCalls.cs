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
        private readonly ProgressLog _progress = new();
        private long _lastNumber;

        public async Task<JsonValue> CallAsync(JsonValue request)
        {
            string call = request["call"].AsText();
            if (call == "open")
            {
                return Keep(await OpenAsync(request));
            }

            if (call == "openLocal")
            {
                return Keep(new LocalPacks(request["folder"].AsText(), DeviceOf(request)));
            }

            if (call == "takeProgress")
            {
                return _progress.Take();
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
                (IPackSource phone, "splash") => Describe(await phone.SplashAsync(ItemsOf(request), _progress)),
                (IPackSource phone, "fetch") => Describe(await phone.FetchAsync(ItemsOf(request), _progress)),
                (Phone phone, "resume") => NullAfter(() => _ = phone.ResumeAsync()),
                (Phone phone, "wait") => await phone.WaitAsync() is CheckResult result ? Describe(result) : JsonValue.Null,
                (Phone phone, "own") => NullAfter(() => phone.Own(ItemsOf(request).ToArray())),
                (Phone phone, "setAudience") => NullAfter(() => phone.SetAudience(AudienceOf(request))),
                (Phone phone, "ends") => JsonValue.Of(await phone.GetEndsAsync(), until => Describe(until)),
                (Phone phone, "formulas") => JsonValue.Of(await phone.GetFormulasAsync()),
                (Phone phone, "downloadSize") => JsonValue.Of(await phone.GetDownloadSizeAsync(ItemsOf(request))),
                (IPackSource phone, "items") => JsonValue.Of(await phone.GetItemsAsync(), pack => JsonValue.Of(pack)),
                (Phone phone, "skipped") => JsonValue.Of(await phone.GetSkippedAsync(ItemsOf(request)), reason => JsonValue.Of(reason.ToString())),
                (Phone phone, "splashSize") => JsonValue.Of(await phone.GetSplashSizeAsync(ItemsOf(request))),
                (Phone phone, "clearUnused") => JsonValue.Of(await phone.ClearUnusedAsync()),
                (IPackSource phone, "load") => Keep(await phone.LoadAsync(request["item"].AsText())),
                (Phone phone, "join") => Keep(await phone.JoinAsync(TableOf(request), (int)request["simVersion"].AsInteger(), _progress)),
                (RoomSeat seat, "change") => JsonValue.Parse((await seat.ChangeAsync(TableOf(request), _progress)).ToJson()),
                (RoomSeat seat, "load") => Keep(await seat.LoadAsync(request["pack"].AsText())),
                (RoomSeat seat, "member") => JsonValue.Parse((await seat.GetMemberAsync()).ToJson()),
                (PackHandle handle, "pack") => Describe(handle.Pack),
                (PackHandle handle, "revision") => JsonValue.Of(handle.Revision),
                (PackHandle handle, "until") => Describe(handle.Until),
                (PackHandle handle, "confirm") => await NullAfterAsync(handle.ConfirmAsync()),
                (PackHandle handle, "fail") => await NullAfterAsync(handle.FailAsync()),
                _ => throw new ArgumentException($"A {target.GetType().Name} has no call `{call}`."),
            };
        }

        private static Task<Phone> OpenAsync(JsonValue request)
        {
            var options = new PhoneOptions { Owned = ItemsOf(request), Limits = ReadLimits(request["limits"]) };
            options.Audience = AudienceOf(request["device"]);
            var now = DateTimeOffset.FromUnixTimeSeconds(request["now"].AsInteger());
            options.Clock = () => now;
            if (request["shipped"].Kind == JsonKind.Text)
            {
                options.Shipped = new FileShippedStore(request["shipped"].AsText());
            }

            var files = new FileStorage(request["store"].AsText());
            IStorage storage = files;
            if (request.Find("disk") is { Kind: JsonKind.Map } disk)
            {
                storage = new SmallDisk(files, disk["size"].AsInteger(), disk["tellsFreeBytes"].AsFlag());
            }

            return Phone.OpenAsync(request["config"].AsText(), storage, DeviceOf(request), options);
        }

        private static DeviceInfo DeviceOf(JsonValue request)
        {
            JsonValue device = request["device"];
            return new DeviceInfo(TextOrNull(device["id"]), device["platform"].AsText(), (int)device["api"].AsInteger());
        }

        private static AudienceInfo AudienceOf(JsonValue told) =>
            new(TextOrNull(told["region"]), TextOrNull(told["app_version"]), told["tags"].AsList().Select(tag => tag.AsText()));

        private static string? TextOrNull(JsonValue value) => value.Kind == JsonKind.Null ? null : value.AsText();

        private static Limits ReadLimits(JsonValue limits) => new()
        {
            SplashTimeout = ReadMilliseconds(limits["splash"]),
            StallTimeout = ReadMilliseconds(limits["stall"]),
            RetryWaits = limits["retryWaits"].AsList().Select(ReadMilliseconds).ToList(),
            StoreBytes = limits["storeBytes"].AsInteger(),
            Connections = (int)limits["connections"].AsInteger(),
            FetchAhead = limits["fetchAhead"].AsFlag(),
        };

        private static TimeSpan ReadMilliseconds(JsonValue number) => TimeSpan.FromMilliseconds(number.AsInteger());

        private static IEnumerable<string> ItemsOf(JsonValue request) => request["items"].AsList().Select(item => item.AsText());

        private static RoomTable TableOf(JsonValue request) => RoomTable.Parse(request["table"].ToString());

        private static JsonValue Describe(DateTimeOffset? time) => time is null ? JsonValue.Null : JsonValue.Of(time.Value.ToUnixTimeSeconds());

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
            { "descriptions", JsonValue.Of(pack.Assets, asset => asset.Json) },
            { "deps", JsonValue.Of(pack.Dependencies, Describe) },
        }.ToJson();

        private static JsonValue NullAfter(Action work)
        {
            work();
            return JsonValue.Null;
        }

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
