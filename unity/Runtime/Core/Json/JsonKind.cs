namespace Packhouse
{
    /// <summary>The kinds of JSON value.</summary>
    public enum JsonKind
    {
        /// <summary>The value <c>null</c>.</summary>
        Null,

        /// <summary><c>true</c> or <c>false</c>.</summary>
        Flag,

        /// <summary>A number with no fraction or exponent, within ±(2^53 − 1).</summary>
        WholeNumber,

        /// <summary>Any other number. The protocol uses none, so only its text is kept.</summary>
        OtherNumber,

        /// <summary>A string.</summary>
        Text,

        /// <summary>An array.</summary>
        List,

        /// <summary>An object.</summary>
        Map,
    }
}
