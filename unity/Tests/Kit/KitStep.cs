using System;
using System.Collections.Generic;
using System.IO;
using System.Linq;
using System.Text;
using System.Threading.Tasks;

namespace Packhouse.Kit
{
    /// <summary>One step of a case, which is one launch of the app.</summary>
    internal sealed class KitStep
    {
        private const long DefaultNow = 1_800_000_000;

        private readonly KitFiles _kit;
        private readonly JsonValue _step;

        public KitStep(KitFiles kit, JsonValue step)
        {
            _kit = kit;
            _step = step;
        }

        /// <summary>Takes the step on a store. Returns all that it observed, under the keys that <c>expect</c> uses.</summary>
        public async Task<JsonMembers> TakeAsync(FileStorage storage, ITransport? transport)
        {
            foreach (string start in Texts("damage"))
            {
                Damage(storage, start);
            }

            List<string>? folders = _step["cdn"].Kind == JsonKind.Null ? null : Texts("cdn");
            using var server = new KitServer(_kit.Store, folders, Texts("missing"));
            Phone phone = await OpenAsync(server.Url, storage, transport);
            try
            {
                JsonMembers seen = await ActAsync(phone);
                await phone.WaitAsync();
                seen.Add("requests", server.Requests.Count);
                seen.Add("reports", server.Reports.Select(DescribeReport));
                return seen;
            }
            finally
            {
                await phone.CloseAsync();
            }
        }

        private static void Damage(FileStorage storage, string start)
        {
            string folder = start.Split('/')[0];
            var paths = storage.List(folder).Keys
                .Select(name => $"{folder}/{name}")
                .Where(path => path.StartsWith(start, StringComparison.Ordinal))
                .ToList();
            if (paths.Count == 0)
            {
                throw new InvalidOperationException($"The store has no file {start}* to damage.");
            }

            foreach (string file in paths.Select(storage.Locate))
            {
                byte[] bytes = File.ReadAllBytes(file);
                bytes[0] ^= 1;
                File.WriteAllBytes(file, bytes);
            }
        }

        private Task<Phone> OpenAsync(string url, FileStorage storage, ITransport? transport)
        {
            var device = new DeviceInfo(Text("device", "phone-0"), Text("platform", "android"), (int)Integer("api", 1));
            var options = new PhoneOptions
            {
                Owned = Texts("owned"),
                Audience = new AudienceInfo(_step.Find("region")?.AsText(), _step.Find("appVersion")?.AsText(), Texts("tags")),
                Transport = transport,
                Clock = () => DateTimeOffset.FromUnixTimeSeconds(Integer("now", DefaultNow)),
                Limits = new Limits { SplashTimeout = TimeSpan.FromMinutes(1), RetryWaits = new TimeSpan[3] },
            };
            return Phone.OpenAsync(_kit.ReadConfig(Text("config", "live"), url), storage, device, options);
        }

        private Task<JsonMembers> ActAsync(Phone phone)
        {
            if (_step.Find("load") is JsonValue item)
            {
                return LoadAsync(phone, item.AsText());
            }

            if (_step.Find("join") is JsonValue packs)
            {
                return JoinAsync(phone, packs);
            }

            return SplashAsync(phone);
        }

        private async Task<JsonMembers> SplashAsync(Phone phone)
        {
            var shown = new ProgressLog();
            CheckResult result = await phone.SplashAsync(Texts("want"), shown);
            return new JsonMembers
            {
                { "status", result.Status.ToString().ToLowerInvariant() },
                { "items", JsonValue.Of(result.Items, NameOf) },
                { "formulas", result.Formulas },
                { "total", shown.FirstOrDefault().Total },
            };
        }

        private async Task<JsonMembers> LoadAsync(Phone phone, string item)
        {
            try
            {
                using PackHandle handle = await phone.LoadAsync(item);
                JsonMembers seen = await DescribePackAsync(handle.Pack);
                seen.Add("revision", JsonValue.Of(handle.Revision));
                seen.Add("until", handle.Until is DateTimeOffset until ? JsonValue.Of(until.ToUnixTimeSeconds()) : JsonValue.Null);
                await (_step["then"].AsText() switch
                {
                    "confirm" => handle.ConfirmAsync(),
                    "fail" => handle.FailAsync(),
                    _ => Task.CompletedTask,
                });
                return seen;
            }
            catch (NotPlayableException)
            {
                return new JsonMembers { { "pack", JsonValue.Null } };
            }
        }

        private async Task<JsonMembers> JoinAsync(Phone phone, JsonValue packs)
        {
            var table = new RoomTable(packs.AsMap().ToDictionary(pair => pair.Key, pair => _kit.HashOf(pair.Value.AsText())));
            using RoomSeat seat = await phone.JoinAsync(table, simVersion: 1);
            RoomMember member = await seat.GetMemberAsync();
            return new JsonMembers { { "packs", member.Packs.Select(_kit.NameOf).OrderBy(name => name, StringComparer.Ordinal) } };
        }

        private async Task<JsonMembers> DescribePackAsync(Pack pack)
        {
            var assets = new JsonMembers();
            foreach ((string name, PackAsset asset) in pack.Assets)
            {
                assets.Add(name, Encoding.UTF8.GetString(await asset.ReadAllBytesAsync()));
            }

            return new JsonMembers
            {
                { "pack", NameOf(pack.Hash) },
                { "assets", assets },
                { "deps", JsonValue.Of(pack.Dependencies, dependency => NameOf(dependency.Hash)) },
            };
        }

        private JsonValue DescribeReport(JsonValue report) =>
            JsonValue.Of(new List<JsonValue> { NameOf(report["pack"].AsText()), report["outcome"] });

        private JsonValue NameOf(string hash) => JsonValue.Of(_kit.NameOf(hash));

        private string Text(string key, string otherwise) => _step.Find(key)?.AsText() ?? otherwise;

        private long Integer(string key, long otherwise) => _step.Find(key)?.AsInteger() ?? otherwise;

        private List<string> Texts(string key) => _step.Find(key)?.AsList().Select(text => text.AsText()).ToList() ?? new List<string>();
    }
}
