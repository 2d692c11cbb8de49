//! The clues that speak for or against a guess about the controls, and the weight of each.
//!
//! A clue of weight 1 makes a guess e times as likely. `benches/fit_controls.py` fits the weights to real
//! games, by logistic regression, and prints the table. Run it after changing how a clue is found.

/// What a guess is about. Each has its own column of weights, in this order.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Question {
    Sideways,
    Vertical,
    /// Up with no down, or down with no up.
    LoneVertical,
    Fire,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Clue {
    /// Every guess has this. Its weight is how unlikely a guess is before anything is known.
    Guessed,
    /// The program tells many keys apart, so some of them fit by chance.
    ManyMeanings,
    /// The program is busy, as a game is in play and a menu is not.
    Busy,
    /// The program tests for 1, 2 and 3, as a menu does.
    MenuDigits,
    /// Some key replaces the whole picture, as a choice in a menu does.
    OtherScreens,
    /// The keys are the very ones that custom suggests.
    CommonestKeys,
    /// Many games use these keys in this way.
    CommonKeys,
    /// The keys are side by side, or one is above the other. Fire is beside a direction.
    NeighbouringKeys,
    /// Left and right are in two rows, or up and down in one.
    AskewKeys,
    /// The key for left is on the right, or the key for up is below.
    ReversedKeys,
    /// Games mostly use one of the keys for something else.
    KeyOfOtherUse,
    /// The keys are customary, and the program tells many keys apart.
    CommonAmongMany,
    /// The program also reads the up and down that usually go with this left and right.
    WholeSet,
    /// Both keys are digits.
    Digits,
    /// The keys are two digits in a row, as the choices in a menu are.
    NeighbouringDigits,
    /// Each direction has about as many keys as the other.
    LikeNumberOfKeys,
    /// Each control has a row of keys.
    Rows,
    /// The two directions take turns along one row.
    AlternateKeys,
    /// Of keys that take turns, the leftmost is left.
    LeftComesFirst,
    /// The first direction's row is just above the second's.
    RowsStacked,
    /// A key changes the picture.
    Visible,
    /// Each key changes about as much of the picture as the other.
    LikeAmountSeen,
    /// A key changes most of the picture.
    NewScene,
    /// The program comes to a stop while the key is held, as it does for a pause or a death.
    Freezes,
    /// The two keys change the picture on opposite sides of one place.
    PathsApart,
    /// Those sides are the ones that the guess says.
    PathsInOrder,
    /// The two keys change the picture on opposite sides along the other axis.
    PathsAcross,
    /// A sprite goes the way that the guess says.
    Drift,
    /// A sprite goes along the other axis.
    DriftAcross,
    /// The scenery scrolls the opposite way to the guess.
    Scroll,
    /// The scenery scrolls along the other axis.
    ScrollAcross,
    /// The picture leaves no doubt that both keys move the player as the guess says.
    ClearlySeen,
    /// The picture clearly shows the reverse of the guess.
    Contradicted,
    /// The key takes the player further up or down than left and right do.
    Outreaches,
    /// The key mostly makes a lasting change away from the player.
    ChangesPanel,
    /// The key is the likeliest one for fire.
    WouldFire,
    /// The guess is that the game has down but no up.
    OnlyDown,
    /// The two keys move variables by the same amount, one up and one down.
    Mirrored,
    /// No other key mirrors either of the two in more variables.
    BestMirror,
    /// The keys have neighbouring bits in a byte of controls.
    NeighbouringBits,
    /// The keys have the bits that a Kempston joystick gives those controls.
    KempstonBits,
    /// The code that tests for the one key is near that for the other.
    TestedNearby,
    /// The code that tests for the key is near that for left and right.
    TestedNearSideways,
    /// No other key is tested between the two, or between fire and a direction.
    TestedInTurn,
    /// Left is tested just before right, or up just before down.
    TestedInOrder,
    /// The tests are as many instructions apart as those of left and right.
    TestedInStep,
    /// Each key makes the program run about as much new code as the other.
    LikeAmountOfCode,
    /// The two keys make the program run the same new code.
    SharedCode,
    /// The key makes the program run code that both left and right do.
    InCodeOfSideways,
    /// The key makes the program run much new code, as a shot does.
    MuchCode,
}

impl Clue {
    pub fn weight(self, question: Question) -> f32 {
        let weights = match self {
            Self::Guessed => [-7.0, -4.6, -3.7, -2.5],
            Self::ManyMeanings => [0.1, -1.6, -0.3, -0.1],
            Self::Busy => [1.3, 0.0, 0.0, 0.0],
            Self::MenuDigits => [-1.8, 0.0, 0.0, 0.0],
            Self::OtherScreens => [-1.0, 0.0, 0.0, 0.0],
            Self::CommonestKeys => [3.1, 3.2, 1.8, 2.7],
            Self::CommonKeys => [2.7, 0.6, 0.0, 1.4],
            Self::NeighbouringKeys => [1.0, 0.5, 0.0, 0.4],
            Self::AskewKeys => [-2.9, -1.8, 0.0, 0.0],
            Self::ReversedKeys => [-1.1, -1.8, 0.0, 0.0],
            Self::KeyOfOtherUse => [-0.3, -1.8, -1.4, -0.7],
            Self::CommonAmongMany => [0.3, 0.8, 0.0, 0.0],
            Self::WholeSet => [2.3, 0.0, 0.0, 0.0],
            Self::Digits => [-0.4, -0.4, 0.0, 0.0],
            Self::NeighbouringDigits => [-2.2, -0.1, 0.0, 0.0],
            Self::LikeNumberOfKeys => [0.9, 0.8, 0.0, 0.0],
            Self::Rows => [0.3, 0.4, 0.8, 1.1],
            Self::AlternateKeys => [2.1, -0.4, 0.0, 0.0],
            Self::LeftComesFirst => [1.3, -0.1, 0.0, 0.0],
            Self::Freezes => [0.0, -1.3, -1.2, -2.0],
            Self::WouldFire => [0.0, -1.8, -1.1, 0.0],
            Self::RowsStacked => [0.5, 1.6, 0.0, 0.0],
            Self::Visible => [0.7, 1.3, 1.3, 0.6],
            Self::LikeAmountSeen => [0.9, 0.1, 0.0, 0.0],
            Self::NewScene => [-0.4, -1.0, -0.5, -1.6],
            Self::PathsApart => [1.0, 1.2, 0.0, 0.0],
            Self::PathsInOrder => [0.8, 0.1, 0.0, 0.0],
            Self::PathsAcross => [-1.0, 0.3, 0.0, 0.0],
            Self::Drift => [1.1, 0.7, -0.2, 0.0],
            Self::DriftAcross => [0.6, -1.2, 0.0, 0.0],
            Self::Scroll => [2.0, 1.5, 0.0, 0.0],
            Self::ScrollAcross => [-1.1, -0.6, 0.0, 0.0],
            Self::ClearlySeen => [0.2, 0.4, 0.0, 0.0],
            Self::Contradicted => [-0.1, -0.2, 0.0, 0.0],
            Self::Outreaches => [0.0, 1.8, 0.6, 0.0],
            Self::ChangesPanel => [0.0, 0.0, 0.0, -0.7],
            Self::OnlyDown => [0.0, 0.0, -1.0, 0.0],
            Self::Mirrored => [1.0, 0.3, 0.0, 0.0],
            Self::BestMirror => [0.8, 1.4, 0.0, 0.0],
            Self::NeighbouringBits => [1.1, 1.1, 0.0, 0.0],
            Self::KempstonBits => [1.7, 0.1, 0.5, 2.2],
            Self::TestedNearby => [1.7, 0.4, 0.0, 0.0],
            Self::TestedNearSideways => [0.0, 1.8, 0.8, 0.9],
            Self::TestedInTurn => [0.4, 0.7, 0.0, 0.6],
            Self::TestedInOrder => [0.1, 0.7, 0.0, 0.0],
            Self::TestedInStep => [0.0, 1.5, 0.0, 0.2],
            Self::LikeAmountOfCode => [0.8, -0.4, 0.0, 0.0],
            Self::SharedCode => [-0.4, 1.5, 0.0, 0.0],
            Self::InCodeOfSideways => [0.0, 1.3, 1.4, 0.0],
            Self::MuchCode => [0.0, 0.0, 0.0, 1.0],
        };
        weights[question as usize]
    }
}
