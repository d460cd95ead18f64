using System.Text;

namespace Packhouse
{
    /// <summary>The file that <c>studio phone config</c> writes, and the app embeds.</summary>
    internal sealed class Config
    {
        private const string RootName = "the config's root";

        // An editor may add it, and Encoding.GetString keeps it.
        private const char ByteOrderMark = '\uFEFF';

        public Config(string json, ISignatureVerifier verifier)
        {
            var fields = Fields.ParseFormat1(Encoding.UTF8.GetBytes(json.TrimStart(ByteOrderMark)), "the config");
            Cdn = fields.Text("cdn", TextRule.Url).TrimEnd('/') + "/";
            Channel = fields.Text("channel", TextRule.Channel);
            HeadName = fields.Text("head", TextRule.HeadName);
            Reports = fields.OptionalText("reports", TextRule.Url);
            Fields floor = fields.Child("floor");
            Floor = new HeadOrder(floor.Integer("root"), floor.Integer("seq"));
            var root = new SignedFile(new Fields(fields.Child("root").Json, RootName), RootName);
            Root = Trust.CheckSelfSignedRoot(root, verifier);
        }

        /// <summary>The base URL of all content. It ends in a slash.</summary>
        public string Cdn { get; }

        public string Channel { get; }

        public string HeadName { get; }

        public string? Reports { get; }

        public HeadOrder Floor { get; }

        public Root Root { get; }
    }
}
