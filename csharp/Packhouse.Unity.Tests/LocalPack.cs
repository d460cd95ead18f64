using System;
using System.IO;
using System.Linq;
using System.Security.Cryptography;
using System.Text;

namespace Packhouse.Unity.Tests
{
    /// <summary>Writes a pack as <c>studio pack --out</c> does, with assets that the fake Unity can load.</summary>
    internal static class LocalPack
    {
        /// <summary>Each asset has a name, a media type and its file's text. In a bundle, its address is its name.</summary>
        public static void Write(string folder, string item, params (string Name, string Type, string Text)[] assets)
        {
            Directory.CreateDirectory(folder);
            string members = string.Join(",", assets.Select(asset =>
                $"'{asset.Name}':{{'*':{{'hash':'{WriteFile(folder, asset.Text, "bin")}','size':{asset.Text.Length},"
                + $"'type':'{asset.Type}','object':'{asset.Name}','unityVersion':'2022.3.1f1'}}}}"));
            string pack = $"{{'format':1,'item':'{item}','api':1,'deps':{{}},'document':{{}},'assets':{{{members}}}}}";
            WriteFile(folder, pack.Replace('\'', '"'), "sbp");
        }

        private static string WriteFile(string folder, string text, string suffix)
        {
            using var sha256 = SHA256.Create();
            string hash = BitConverter.ToString(sha256.ComputeHash(Encoding.UTF8.GetBytes(text))).Replace("-", "").ToLowerInvariant();
            File.WriteAllText($"{folder}/{hash}.{suffix}", text);
            return hash;
        }
    }
}
