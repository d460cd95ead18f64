using System.Collections.Generic;
using System.Linq;

namespace Packhouse
{
    /// <summary>Decides what a phone believes. It does no I/O, and the clock has no part in it.</summary>
    /// <remarks>Each <c>Check</c> method throws <see cref="InvalidContentException"/> for what it refuses.</remarks>
    internal static class Trust
    {
        /// <summary>Returns a root that a threshold of its own root keys have signed.</summary>
        public static Root CheckSelfSignedRoot(SignedFile file, ISignatureVerifier verifier)
        {
            var root = new Root(file.ReadPayload());
            file.Verify(Root.PayloadType, root.RootKeys, root.Threshold, verifier);
            return root;
        }

        /// <summary>Returns the root that follows <paramref name="current"/>.</summary>
        public static Root CheckNextRoot(byte[] bytes, Root current, App app)
        {
            var file = new SignedFile(bytes, "the next root");
            file.Verify(Root.PayloadType, current.RootKeys, current.Threshold, app.Verifier);
            Root next = CheckSelfSignedRoot(file, app.Verifier);
            Require(next.Number == current.Number + 1, $"expected root {current.Number + 1}, and found root {next.Number}");
            return next;
        }

        /// <summary>Returns a verified head of the phone's channel. It may be older than the phone's own.</summary>
        public static Head CheckHead(byte[] bytes, Root root, App app)
        {
            var file = new SignedFile(bytes, "the head");
            file.Verify(Head.PayloadType, root.HeadKeys, threshold: 1, app.Verifier);
            var head = new Head(file.ReadPayload());
            Require(head.Channel == app.Config.Channel, $"the head is for {head.Channel}, and this phone is on {app.Config.Channel}");
            Require(head.Order.Root <= root.Number, $"the head names root {head.Order.Root}, and the newest that verifies is {root.Number}");
            return head;
        }

        /// <summary>Returns whether a head names the newest root, and is no older than the app's floor.</summary>
        public static bool Counts(Head head, Root root, App app) =>
            head.Order.Root == root.Number && !head.Order.IsBefore(app.Config.Floor);

        /// <summary>Returns a verified envelope that is for this offer, and for a channel that the phone accepts.</summary>
        public static Envelope CheckEnvelope(byte[] bytes, Offer offer, Root root, App app)
        {
            string name = $"the envelope of {offer.Item}";
            var file = new SignedFile(bytes, name);
            HashSet<string> signers = file.Verify(Envelope.PayloadType, root.LiveKeys.Concat(root.TestKeys), threshold: 1, app.Verifier);
            var envelope = new Envelope(file.ReadPayload());
            bool isLive = envelope.Channel == Channels.Live;
            var (role, keysOfRole) = isLive ? ("live", root.LiveKeys) : ("test", root.TestKeys);
            Require(signers.Overlaps(keysOfRole), $"{name} is for {envelope.Channel}, so it needs a {role} key");
            Require(
                Channels.Accepts(app.Config.Channel, envelope.Channel),
                $"{name} is for {envelope.Channel}, and this phone is on {app.Config.Channel}");
            Require(
                envelope.Item == offer.Item && envelope.Revision == offer.Revision && envelope.Pack == offer.Pack,
                $"the offer of {offer.Item} names the envelope of another pack or revision");
            return envelope;
        }

        /// <summary>Checks an offer's packs, given by hash, against what the offer says of them.</summary>
        /// <returns>The size of each asset that they need on this device, by hash.</returns>
        public static Dictionary<string, long> CheckPacks(IReadOnlyDictionary<string, PackFile> packs, Offer offer, DeviceInfo device)
        {
            // Hashes cannot form a cycle. So if each pin is some pack's dependency, the offered pack depends on them all.
            var dependencies = new HashSet<string>(packs.Values.SelectMany(pack => pack.Deps).Select(dep => $"{dep.Key} {dep.Value}"));
            Require(
                dependencies.SetEquals(offer.Pins.Select(pin => $"{pin.Item} {pin.Hash}")),
                $"the offer of {offer.Item} does not pin exactly what its pack depends on");

            var assetSizes = new Dictionary<string, long>();
            foreach (ListedPack listed in offer.Packs)
            {
                foreach ((string hash, long size) in CheckPack(packs[listed.Hash], listed, device))
                {
                    assetSizes[hash] = size;
                }
            }

            return assetSizes;
        }

        private static Dictionary<string, long> CheckPack(PackFile pack, ListedPack listed, DeviceInfo device)
        {
            Require(pack.Item == listed.Item, $"the pack listed as {listed.Item} is {pack.Item}");
            Require(pack.Api <= device.Api, $"{pack.Item} needs api {pack.Api}, which is more than its offer says");
            Dictionary<string, long>? sizes = pack.AssetSizesOn(device.Platform);
            if (sizes is null || pack.Size + Sizes.Total(sizes.Values) != listed.BytesOn(device.Platform))
            {
                throw new InvalidContentException($"{pack.Item} does not have the bytes on {device.Platform} that its offer says");
            }

            return sizes;
        }

        private static void Require(bool condition, string problem)
        {
            if (!condition)
            {
                throw new InvalidContentException(problem);
            }
        }
    }
}
