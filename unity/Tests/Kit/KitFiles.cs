using System.IO;
using System.Linq;
using System.Text;

namespace Packhouse.Kit
{
    /// <summary>Reads the kit's configs, its JSON files and its names of packs.</summary>
    internal sealed class KitFiles
    {
        private const string PlaceholderUrl = "http://127.0.0.1:8000";

        private readonly JsonValue _hashByName;

        public KitFiles(IShippedStore store)
        {
            Store = store;
            _hashByName = ReadJson("packs.json");
        }

        public IShippedStore Store { get; }

        public JsonValue ReadJson(string path) => JsonValue.Parse(Read(path));

        /// <summary>Returns the text of a config, pointed at a server.</summary>
        public string ReadConfig(string name, string url) =>
            Encoding.UTF8.GetString(Read($"configs/{name}.json")).Replace(PlaceholderUrl, url);

        public string HashOf(string name) => _hashByName[name].AsText();

        public string NameOf(string hash) => _hashByName.AsMap().First(pair => pair.Value.AsText() == hash).Key;

        private byte[] Read(string path) =>
            Disk.TryRead(Store.OpenRead, path) ?? throw new FileNotFoundException($"The conformance kit has no {Store.Locate(path)}.");
    }
}
